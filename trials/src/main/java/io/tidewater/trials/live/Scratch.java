package io.tidewater.trials.live;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tidewater.trials.files.ParquetFiles;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PendingUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/** A new schema for the test's tables. Closing it drops them, and it. */
final class Scratch implements AutoCloseable {
  static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "ID", Types.IntegerType.get()),
          Types.NestedField.optional(2, "PRICE", Types.DecimalType.of(9, 2)));
  static final List<List<Object>> ROWS =
      List.of(List.of(1, new BigDecimal("1.50")), List.of(2, new BigDecimal("-0.01")));

  // Horizon's refusal of a commit that comes too soon must not be taken for an answer.
  private static final Duration PAUSE = Duration.ofSeconds(1);

  private final RESTCatalog catalog;
  private final Namespace namespace =
      Namespace.of("TIDEWATER_LIVE_%08X".formatted(ThreadLocalRandom.current().nextInt()));
  private final AtomicInteger tables = new AtomicInteger();

  Scratch(RESTCatalog catalog) {
    this.catalog = catalog;
    catalog.createNamespace(namespace);
  }

  Namespace namespace() {
    return namespace;
  }

  TableIdentifier newName(String suffix) {
    return TableIdentifier.of(namespace, "T" + tables.incrementAndGet() + suffix);
  }

  Table create(TableIdentifier name, Schema schema, Map<String, String> properties) {
    return catalog
        .buildTable(name, schema)
        .withProperties(properties)
        .withProperty(TableProperties.FORMAT_VERSION, "2")
        .create();
  }

  /** An empty table, so that no probe meets what another has done. */
  Table table() {
    return create(newName(""), SCHEMA, Map.of());
  }

  static DataFile write(Table table) {
    return ParquetFiles.write(table, SCHEMA, ROWS);
  }

  /** Adds a file with the rows, and returns it. */
  static DataFile fill(Table table) {
    DataFile file = write(table);
    commit(table, table.newAppend().appendFile(file));
    return file;
  }

  /** Commits in good time, and loads the table again. */
  static void commit(Table table, PendingUpdate<?> update) {
    pause();
    update.commit();
    table.refresh();
  }

  static void pause() {
    Uninterruptibles.sleepUninterruptibly(PAUSE);
  }

  @Override
  public void close() {
    catalog.listTables(namespace).forEach(table -> catalog.dropTable(table, true));
    catalog.dropNamespace(namespace);
  }
}
