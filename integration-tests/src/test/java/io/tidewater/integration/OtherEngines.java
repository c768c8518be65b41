package io.tidewater.integration;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.SandboxOptions;
import io.tidewater.sandbox.compare.IcebergRows;
import io.tidewater.sandbox.horizon.calls.Call;
import io.tidewater.sandbox.horizon.calls.Fault;
import io.tidewater.sandbox.horizon.calls.Injection;
import io.tidewater.sandbox.horizon.calls.Operation;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark and PyIceberg read the tables, and Spark changes them under the sink's feet. */
@Execution(ExecutionMode.CONCURRENT)
abstract class OtherEngines {
  private static final String FORMAT = "iceberg.tables.auto-create-props.format-version";

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  private static Path folder;

  private static Spark spark;

  @BeforeAll
  static void startSpark(Sandbox sandbox) throws IOException {
    spark = new Spark(sandbox, folder);
  }

  @AfterAll
  static void stopSpark() {
    spark.close();
  }

  @ParameterizedTest(name = "format {0}")
  @ValueSource(strings = {"2", "3"})
  void sparkAndPyIcebergReadWhatMySqlHas(String format, Sandbox sandbox) throws IOException {
    try (Pipeline pipeline =
        Pipeline.fresh(sandbox, "readers").capture(List.of("t")).sink(FORMAT, format)) {
      pipeline.execute(Files.readString(Path.of("src/test/resources/all-types.sql")));
      pipeline.deploy();
      // Copied and streamed rows, files of an older schema, and deletes that replace earlier ones.
      for (String change :
          List.of(
              "UPDATE t SET id = id + 10 WHERE id > 10",
              "ALTER TABLE t ADD added INT, RENAME COLUMN tiny TO renamed, MODIFY medium BIGINT",
              "DELETE FROM t WHERE id = 3; INSERT INTO t (id, added) VALUES (6, 6)")) {
        pipeline.awaitEqual();
        pipeline.execute(change);
      }
      pipeline.awaitEqual();

      // These are the rows that were just found equal to MySQL's.
      Table table = Observed.table(pipeline, "t");
      List<List<Object>> expected = new ArrayList<>();
      IcebergRows.forEach(
          table,
          table.schema().columns().stream().map(Types.NestedField::name).toList(),
          expected::add);
      assertThat(expected).hasSize(10);
      assertThat(table.currentSnapshot().summary())
          .containsKey(format.equals("2") ? "added-position-delete-files" : "added-dvs");

      String name = pipeline.database() + ".t";
      assertThat(PrintedRows.parse(table.schema(), spark.sql("SELECT * FROM " + name)))
          .as("Spark's rows")
          .containsExactlyInAnyOrderElementsOf(expected);
      assertThat(PrintedRows.parse(table.schema(), PyIceberg.rows(sandbox, name, folder)))
          .as("PyIceberg's rows")
          .containsExactlyInAnyOrderElementsOf(expected);
      pipeline.discard();
    }
  }

  @ParameterizedTest(name = "format {0}")
  @ValueSource(strings = {"2", "3"})
  void sparkRewritesTheTableBetweenResolutionAndCommit(String format, Sandbox sandbox) {
    assumeTrue(
        sandbox.options().catalog() == SandboxOptions.CatalogKind.HORIZON,
        "Only the double of Horizon can hold a commit");
    spark.sql("SELECT 'ready'");
    try (Drill drill = new Drill(sandbox, "spark")) {
      Pipeline pipeline = drill.pipeline().sink(FORMAT, format);
      // Rows for Spark to delete, in the file that nearly every commit of the sink deletes from.
      pipeline.execute("INSERT INTO accounts VALUES (600001, 0, -1, 0), (600002, 0, -2, 0)");
      drill.start();
      drill.bank().awaitCommits(2);
      String name = pipeline.database() + "." + Bank.TABLE;

      assertThat(
              interfere(
                  sandbox,
                  drill,
                  ("CALL system.rewrite_data_files(table => '%s', options => map('min-input-files',"
                          + " '2', 'min-file-size-bytes', '8000'))")
                      .formatted(name)))
          .isPositive();

      List<String> modes = List.of("merge-on-read", "copy-on-write");
      for (String mode : modes) {
        String rows = " WHERE slot = " + (-1 - modes.indexOf(mode));
        drill.table().updateProperties().set(TableProperties.DELETE_MODE, mode).commit();
        assertThat(interfere(sandbox, drill, "DELETE FROM " + name + rows)).isPositive();
        // Unseen by the source, so the tables end equal only if the row never comes back.
        pipeline.execute(
            "SET sql_log_bin = 0; DELETE FROM accounts" + rows + "; SET sql_log_bin = 1");
      }
      drill.bank().assertWholeSnapshots(10);

      Snapshot last = drill.table().currentSnapshot();
      assertThat(
              interfere(
                  sandbox,
                  drill,
                  "CALL system.expire_snapshots('%s', TIMESTAMP '2999-01-01', 1)".formatted(name)))
          .isZero();
      assertThat(drill.table().snapshot(last.parentId())).isNull();

      drill.endEqualWithoutNewCopy();
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mirror      | 3 | NULL                  | [1, c, null] [3, a, null]
          soft-delete | 2 | gone                  | [1, c, false] [2, b, true] [3, a, false]
          history     | 3 | _valid_to IS NOT NULL | [1, a, true] [1, c, false] [2, b, true] [3, a, false]
          append      | 2 | _op                   | [1, a, r] [1, c, u] [2, b, r] [2, null, d] [3, a, r]
          """)
  void sparkAndPyIcebergReadEachModePartitioned(
      String mode, String format, String state, String rows, Sandbox sandbox) throws IOException {
    try (Pipeline pipeline =
        Pipeline.fresh(sandbox, "modes")
            .sink(FORMAT, format)
            .sink("iceberg.tables.write-mode", mode)
            .sink("iceberg.tables.partition-by", "region, month(day)")
            .sink("iceberg.tables.rename-columns", "_deleted:gone") // Spark reserves that name.
            .sink("iceberg.tables.key-hash-column", "_key")) {
      pipeline.execute(
          "CREATE TABLE t (id INT PRIMARY KEY, region CHAR(1), day DATE DEFAULT '2030-01-02');"
              + " INSERT INTO t (id, region) VALUES (1, 'a'), (2, 'b'), (3, 'a')");
      pipeline.deploy();
      pipeline.await("the copy", () -> Observed.rows(pipeline, "t", "id").size() == 3);
      long copied = Observed.table(pipeline, "t").currentSnapshot().snapshotId();
      pipeline.execute(
          "BEGIN; UPDATE t SET region = 'c' WHERE id = 1; DELETE FROM t WHERE id = 2; COMMIT");
      pipeline.await(
          "the changes",
          () -> Observed.table(pipeline, "t").currentSnapshot().snapshotId() != copied);

      String name = pipeline.database() + ".t";
      assertThat(
              Streams.stream(spark.sql("SELECT id, region, " + state + " FROM " + name))
                  .map(row -> Streams.stream(row).map(JsonNode::asText).toList().toString())
                  .sorted()
                  .collect(joining(" ")))
          .isEqualTo(rows);
      Schema schema = Observed.table(pipeline, "t").schema();
      assertThat(PrintedRows.parse(schema, PyIceberg.rows(sandbox, name, folder)))
          .containsExactlyInAnyOrderElementsOf(
              PrintedRows.parse(schema, spark.sql("SELECT * FROM " + name)));
      new Commands(sandbox, pipeline).expect(0, "verify");
      pipeline.discard();
    }
  }

  @Test
  void pyIcebergReadsSoftDeletesUnderTheDefaultName(Sandbox sandbox) throws IOException {
    try (Pipeline pipeline =
        Pipeline.fresh(sandbox, "soft").sink("iceberg.tables.write-mode", "soft-delete")) {
      pipeline.execute("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
      pipeline.deploy();
      pipeline.await("the copy", () -> Observed.rows(pipeline, "t", "id").size() == 2);
      long copied = Observed.table(pipeline, "t").currentSnapshot().snapshotId();
      pipeline.execute("DELETE FROM t WHERE id = 2");
      pipeline.await(
          "the delete",
          () -> Observed.table(pipeline, "t").currentSnapshot().snapshotId() != copied);

      assertThat(PyIceberg.rows(sandbox, pipeline.database() + ".t", folder))
          .map(row -> row.path(0).asText() + " " + row.path(row.size() - 1).asText())
          .containsExactlyInAnyOrder("1 False", "2 True");
      pipeline.discard();
    }
  }

  @Test
  void sparkReadsJsonAsVariant(Sandbox sandbox) {
    try (Pipeline pipeline =
        Pipeline.fresh(sandbox, "variant").sink(FORMAT, "3").source("type.variant.columns", ".*")) {
      pipeline.execute(
          "CREATE TABLE t (id INT PRIMARY KEY, doc JSON); INSERT INTO t VALUES (1, '{\"b\": [1,"
              + " 2.5, null], \"a\": \"😀\"}'), (2, NULL)");
      pipeline.deploy();
      pipeline.await("the copy", () -> Observed.rows(pipeline, "t", "id").size() == 2);
      pipeline.execute(
          "INSERT INTO t VALUES (3, JSON_OBJECT('n', 18446744073709551615, 'd',"
              + " 0.000000000000125))");
      pipeline.await("the insert", () -> Observed.rows(pipeline, "t", "id").size() == 3);

      assertThat(spark.sql("SELECT to_json(doc) FROM " + pipeline.database() + ".t ORDER BY id"))
          .extracting(row -> row.get(0).asText())
          .containsExactly(
              "{\"a\":\"😀\",\"b\":[1,2.5,null]}",
              "null",
              "{\"d\":0.000000000000125,\"n\":18446744073709551615}");
      new Commands(sandbox, pipeline).expect(0, "verify");
      pipeline.discard();
    }
  }

  /**
   * Runs a statement while a commit of the sink is on its way, and checks that the sink then reads
   * the keys of just the files that it changed. Returns how many those are.
   */
  private static int interfere(Sandbox sandbox, Drill drill, String statement) {
    Pipeline pipeline = drill.pipeline();
    long indexed;
    Set<String> changed;
    try (Injection commit =
        sandbox
            .horizon()
            .faults()
            .always(Call.in(pipeline.database(), Operation.COMMIT), Fault.holdRequest())) {
      pipeline.await("a commit", () -> commit.held() > 0);
      indexed = filesIndexed(sandbox, pipeline);
      Set<String> before = files(drill.table());
      spark.sql(statement);
      Set<String> after = files(drill.table());
      changed = Sets.difference(after, before);
      assertThat(after).as("files after %s", statement).containsAnyElementsOf(before);
    }
    drill.bank().awaitCommits(2);
    assertThat(filesIndexed(sandbox, pipeline) - indexed)
        .as("files indexed after %s", statement)
        .isEqualTo(changed.size());
    return changed.size();
  }

  private static Set<String> files(Table table) {
    return IcebergRows.files(table, table.currentSnapshot()).stream()
        .map(Observed::state)
        .collect(Collectors.toSet());
  }

  private static long filesIndexed(Sandbox sandbox, Pipeline pipeline) {
    return Pattern.compile("Indexed \\d+ keys of (\\d+) files of " + pipeline.database())
        .matcher(sandbox.worker().log())
        .results()
        .mapToLong(line -> Long.parseLong(line.group(1)))
        .sum();
  }
}
