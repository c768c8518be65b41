package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Sets;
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
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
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

      String compact =
          "CALL system.rewrite_data_files(table => '%s', options => map('min-input-files', '2',"
              + " 'min-file-size-bytes', '8000'))";
      assertThat(interfere(sandbox, drill, compact.formatted(name))).isPositive();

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
      String expire = "CALL system.expire_snapshots('%s', TIMESTAMP '2999-01-01', 1)";
      assertThat(interfere(sandbox, drill, expire.formatted(name))).isZero();
      assertThat(drill.table().snapshot(last.parentId())).isNull();

      drill.endEqualWithoutNewCopy();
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
