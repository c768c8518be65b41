package io.tidewater.sink.commit;

import io.tidewater.format.TableName;
import io.tidewater.sink.stream.Rewind;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/** The catalog, and how MySQL's tables are named and made in it. */
public record Destination(Catalog catalog, Map<String, String> createProperties) {
  @Nullable BaseTable load(TableName name) {
    try {
      return (BaseTable) catalog.loadTable(identifier(name));
    } catch (NoSuchTableException | NoSuchNamespaceException e) {
      return null;
    }
  }

  BaseTable create(TableName name, Schema schema) {
    Namespace namespace = identifier(name).namespace();
    if (catalog instanceof SupportsNamespaces namespaces
        && !namespaces.namespaceExists(namespace)) {
      try {
        namespaces.createNamespace(namespace);
      } catch (RuntimeException e) {
        // Tables race to make their namespace, and catalogs differ in what they tell the loser.
        if (!namespaces.namespaceExists(namespace)) {
          throw e;
        }
      }
    }
    Map<String, String> properties = new HashMap<>(Map.of("format-version", "2"));
    properties.putAll(createProperties);
    try {
      return (BaseTable)
          catalog.createTable(identifier(name), schema, PartitionSpec.unpartitioned(), properties);
    } catch (AlreadyExistsException e) {
      throw new Rewind("another writer has made the table");
    }
  }

  private static TableIdentifier identifier(TableName name) {
    return TableIdentifier.of(name.database(), name.table());
  }
}
