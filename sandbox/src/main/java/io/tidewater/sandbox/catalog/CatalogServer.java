package io.tidewater.sandbox.catalog;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletHolder;

/** An Iceberg REST catalog, served from this JVM. */
public final class CatalogServer implements AutoCloseable {
  private final WebServer server = new WebServer();
  private final Warehouse warehouse;
  private final AnyNameCatalog catalog;

  /** Starts the server, which keeps its list of tables in the SQLite file {@code database}. */
  public CatalogServer(Path database, Warehouse warehouse) {
    this.warehouse = warehouse;
    this.catalog = new AnyNameCatalog(database, warehouse);
    server.start(new ServletHolder(new RESTCatalogServlet(new RESTCatalogAdapter(catalog))));
  }

  public WebServer web() {
    return server;
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  /** The tables, with no HTTP between. */
  public Catalog tables() {
    return catalog;
  }

  /** All that an Iceberg REST client needs, in any language. */
  public Map<String, String> clientProperties() {
    Map<String, String> properties = new TreeMap<>(warehouse.access());
    properties.put(CatalogProperties.URI, server.url());
    return properties;
  }

  /** A new client, which the caller closes. */
  public RESTCatalog newClient() {
    Map<String, String> properties = clientProperties();
    properties.put(CatalogProperties.FILE_IO_IMPL, warehouse.fileIo());
    properties.put("rest-metrics-reporting-enabled", "false");
    properties.put(CatalogProperties.IO_MANIFEST_CACHE_ENABLED, "true");
    RESTCatalog client = new RESTCatalog();
    client.initialize("sandbox", properties);
    return client;
  }

  @Override
  public void close() {
    server.close();
    catalog.close();
  }
}
