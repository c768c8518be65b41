package io.tidewater.sandbox.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogServerTest {
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.required(1, "größe 表", Types.IntegerType.get()));
  private static final List<String> NAMES =
      List.of(
          "t",
          "T",
          "a.b",
          "a",
          "a b",
          "a+b",
          "a_b",
          "a/b",
          "a\\b",
          ".",
          "..",
          "../..",
          "100%",
          "%2F",
          "a?b#c;d",
          "é",
          "files",
          "表".repeat(64));

  @TempDir Path directory;
  @AutoClose CatalogServer server;
  @AutoClose RESTCatalog client;

  @BeforeEach
  void start() {
    server =
        new CatalogServer(
            directory.resolve("catalog.db"), Warehouse.local(directory.resolve("ware house")));
    client = server.newClient();
  }

  @Test
  void keepsOddNamesApartInSafeLocations() {
    Set<String> locations = new HashSet<>();
    for (String name : NAMES) {
      TableIdentifier id = TableIdentifier.of(Namespace.of(name), name);
      client.createNamespace(id.namespace());
      client.createTable(id, SCHEMA);
      locations.add(client.loadTable(id).location());

      assertThat(client.listTables(id.namespace())).containsExactly(id);
      assertThat(client.loadTable(id).schema().asStruct()).isEqualTo(SCHEMA.asStruct());
    }

    assertThat(client.listNamespaces())
        .containsExactlyInAnyOrderElementsOf(NAMES.stream().map(Namespace::of).toList());
    assertThat(locations)
        .hasSameSizeAs(NAMES)
        .allMatch(location -> location.matches(".*/ware house/\\w+/[\\w-]+"));
  }

  @Test
  void losesNoConcurrentCommit() {
    client.createNamespace(Namespace.of("db"));
    List<TableIdentifier> tables =
        List.of(TableIdentifier.of("db", "t"), TableIdentifier.of("db", "T"));
    tables.forEach(id ->
        client
            .buildTable(id, SCHEMA)
            .withProperty(TableProperties.COMMIT_NUM_RETRIES, "100")
            .create());
    ExecutorService writers = Executors.newFixedThreadPool(6);

    CompletableFuture.allOf(
            IntStream.range(0, 24)
                .mapToObj(
                    i -> CompletableFuture.runAsync(() -> append(tables.get(i % 2), i), writers))
                .toArray(CompletableFuture[]::new))
        .join();
    writers.shutdown();

    assertThat(tables)
        .allSatisfy(id ->
            assertThat(client.loadTable(id).currentSnapshot().summary())
                .containsEntry("total-records", "12"));
  }

  private void append(TableIdentifier id, int number) {
    Table table = client.loadTable(id);
    table
        .newFastAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(number + ".parquet")
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build())
        .commit();
  }
}
