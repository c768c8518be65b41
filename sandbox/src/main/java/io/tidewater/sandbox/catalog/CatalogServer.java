package io.tidewater.sandbox.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidewater.sandbox.process.Loopback;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.component.LifeCycle;

/** An Iceberg REST catalog, served from this JVM. */
public final class CatalogServer implements AutoCloseable {
  private final int port = Loopback.freePort();
  private final Server server = new Server();
  private final Warehouse warehouse;
  private final AnyNameCatalog catalog;

  /** Starts the server, which keeps its list of tables in the SQLite file {@code database}. */
  public CatalogServer(Path database, Warehouse warehouse) {
    this.warehouse = warehouse;
    this.catalog = new AnyNameCatalog(database, warehouse);

    // Names with slashes, percent signs or dots make paths that Jetty refuses by default. That
    // guards files, and no path is mapped to a file here.
    HttpConfiguration http = new HttpConfiguration();
    http.setUriCompliance(UriCompliance.UNSAFE);
    ServerConnector connector = new ServerConnector(server, new HttpConnectionFactory(http));
    connector.setHost(Loopback.HOST);
    connector.setPort(port);
    server.addConnector(connector);

    ServletContextHandler context = new ServletContextHandler();
    context.getServletHandler().setDecodeAmbiguousURIs(true);
    context.setDefaultRequestCharacterEncoding(UTF_8.name());
    context.setDefaultResponseCharacterEncoding(UTF_8.name());
    context.addServlet(new RESTCatalogServlet(new RESTCatalogAdapter(catalog)), "/*");
    server.setHandler(context);
    LifeCycle.start(server);
  }

  /** All that an Iceberg REST client needs, in any language. */
  public Map<String, String> clientProperties() {
    Map<String, String> properties = new TreeMap<>(warehouse.access());
    properties.put(CatalogProperties.URI, "http://" + Loopback.HOST + ":" + port);
    return properties;
  }

  /** A new client, which the caller closes. */
  public RESTCatalog newClient() {
    Map<String, String> properties = clientProperties();
    properties.put(CatalogProperties.FILE_IO_IMPL, warehouse.fileIo());
    properties.put("rest-metrics-reporting-enabled", "false");
    RESTCatalog client = new RESTCatalog();
    client.initialize("sandbox", properties);
    return client;
  }

  @Override
  public void close() {
    LifeCycle.stop(server);
    catalog.close();
  }
}
