package io.tidewater.sandbox.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.jdbc.JdbcCatalog;

/**
 * A JDBC catalog on SQLite that takes any name.
 *
 * <p>{@link JdbcCatalog} joins a namespace's levels with dots, matches them with LIKE, which SQLite
 * does without regard to case, and puts names into paths. So levels are stored in hex here, and
 * locations hold only a hint of the name.
 */
final class AnyNameCatalog implements Catalog, SupportsNamespaces, AutoCloseable {
  private static final int HINT_LENGTH = 40;

  private final JdbcCatalog stored;

  AnyNameCatalog(Path database, Warehouse warehouse) {
    stored =
        new JdbcCatalog() {
          @Override
          protected String defaultWarehouseLocation(TableIdentifier table) {
            String namespace = hint(decode(table.namespace()).toString());
            return "%s/%s/%s-%s"
                .formatted(warehouse.location(), namespace, hint(table.name()), UUID.randomUUID());
          }
        };
    Map<String, String> properties = new HashMap<>(warehouse.access());
    properties.put(CatalogProperties.URI, "jdbc:sqlite:" + database.toUri());
    properties.put(CatalogProperties.WAREHOUSE_LOCATION, warehouse.location());
    properties.put(CatalogProperties.FILE_IO_IMPL, warehouse.fileIo());
    // SQLite has one writer at a time. On one connection commits queue, where on two they would
    // fail.
    properties.put(CatalogProperties.CLIENT_POOL_SIZE, "1");
    properties.put("jdbc.synchronous", "OFF");
    properties.put("jdbc.schema-version", "V1");
    stored.initialize("sandbox", properties);
  }

  @Override
  public TableBuilder buildTable(TableIdentifier table, Schema schema) {
    return stored.buildTable(encode(table), schema);
  }

  @Override
  public Table loadTable(TableIdentifier table) {
    try {
      return stored.loadTable(encode(table));
    } catch (NoSuchTableException e) {
      throw new NoSuchTableException(e, "Table does not exist: %s", table);
    }
  }

  @Override
  public List<TableIdentifier> listTables(Namespace namespace) {
    return stored.listTables(encode(namespace)).stream()
        .map(table -> TableIdentifier.of(namespace, table.name()))
        .toList();
  }

  @Override
  public boolean dropTable(TableIdentifier table, boolean purge) {
    return stored.dropTable(encode(table), purge);
  }

  @Override
  public void renameTable(TableIdentifier from, TableIdentifier to) {
    stored.renameTable(encode(from), encode(to));
  }

  // Without the lock, the loser of a race gets SQLite's constraint error, not "already exists".
  @Override
  public synchronized void createNamespace(Namespace namespace, Map<String, String> metadata) {
    stored.createNamespace(encode(namespace), metadata);
  }

  @Override
  public List<Namespace> listNamespaces(Namespace parent) {
    return stored.listNamespaces(encode(parent)).stream().map(AnyNameCatalog::decode).toList();
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(Namespace namespace) {
    Map<String, String> metadata = new HashMap<>(stored.loadNamespaceMetadata(encode(namespace)));
    metadata.remove("location");
    return metadata;
  }

  @Override
  public boolean dropNamespace(Namespace namespace) {
    return stored.dropNamespace(encode(namespace));
  }

  @Override
  public boolean setProperties(Namespace namespace, Map<String, String> properties) {
    return stored.setProperties(encode(namespace), properties);
  }

  @Override
  public boolean removeProperties(Namespace namespace, Set<String> properties) {
    return stored.removeProperties(encode(namespace), properties);
  }

  @Override
  public void close() {
    stored.close();
  }

  private static String hint(String name) {
    return Ascii.truncate(name.replaceAll("[^A-Za-z0-9_]", "_"), HINT_LENGTH, "");
  }

  private static TableIdentifier encode(TableIdentifier table) {
    return TableIdentifier.of(encode(table.namespace()), table.name());
  }

  private static Namespace encode(Namespace namespace) {
    return mapLevels(namespace, level -> HexFormat.of().formatHex(level.getBytes(UTF_8)));
  }

  private static Namespace decode(Namespace namespace) {
    return mapLevels(namespace, level -> new String(HexFormat.of().parseHex(level), UTF_8));
  }

  private static Namespace mapLevels(Namespace namespace, Function<String, String> map) {
    return Namespace.of(Arrays.stream(namespace.levels()).map(map).toArray(String[]::new));
  }
}
