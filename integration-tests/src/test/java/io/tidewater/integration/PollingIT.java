package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import io.tidewater.sandbox.Checkout;
import io.tidewater.sandbox.ConnectorConfigs;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.compare.IcebergRows;
import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.mysql.Session;
import io.tidewater.sandbox.pipeline.Pipeline;
import io.tidewater.source.validation.SourceChecks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Syncs from a MySQL that has no binlog, by a user who has only SELECT. */
@ExtendWith(SharedSandbox.class)
@Lane.Last
class PollingIT {
  private static final String USER = "reader";

  private static MySqlServer mysql;

  @BeforeAll
  static void start(Sandbox sandbox, @TempDir Path folder) throws IOException {
    mysql =
        MySqlServer.start(
            sandbox.options().mysqlVersion(),
            false,
            folder.resolve("data"),
            folder.resolve("mysql.log"),
            "--skip-log-bin",
            "--innodb-buffer-pool-size=128M");
    try (Session session = mysql.session()) {
      session.execute("SET GLOBAL time_zone = '-05:00'");
      session.execute(
          "CREATE USER %1$s IDENTIFIED BY '%2$s'; GRANT SELECT ON *.* TO %1$s"
              .formatted(USER, mysql.replicationPassword()));
    }
  }

  @AfterAll
  static void stop() {
    mysql.close();
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void aTableAViewAndAQueryOfEveryTypeAreRefreshed(Sandbox sandbox) throws IOException {
    try (Pipeline pipeline =
        polling(sandbox, "full-refresh").source("sync.cron", "*/2 * * * * *")) {
      pipeline.execute(
          Files.readString(Path.of("src/test/resources/all-types.sql"))
              + "DROP TABLE seed; CREATE VIEW v AS TABLE t");
      named(pipeline, "q", "query", "SELECT * FROM t WHERE id > 0 -- all of them");
      named(
          pipeline,
          "sums",
          "query",
          "SELECT id < 10 AS low, COUNT(*) AS n, SUM(d9) AS total, IF(COUNT(*) > 9, SUM(d9), 5) AS"
              + " short, NULL AS nothing FROM t GROUP BY 1;");
      pipeline.deploy();
      pipeline.awaitEqual();
      pipeline.execute("DELETE FROM t WHERE id = 2");
      pipeline.awaitEqual();

      String[] columns =
          Observed.table(pipeline, "t").schema().columns().stream()
              .map(Types.NestedField::name)
              .filter(name -> !name.startsWith("_s"))
              .toArray(String[]::new);
      for (String name : List.of("v", "q")) {
        pipeline.await(
            name + " to equal the table",
            () -> values(pipeline, name, columns).equals(values(pipeline, "t", columns)));
      }
      pipeline.await(
          "the sums",
          () ->
              Observed.rows(pipeline, "sums", "low", "n", "total", "nothing")
                  .equals(List.of("[0, 5, 0.00, null]", "[1, 4, -9999999.99, null]")));
      Commands commands = new Commands(sandbox, pipeline);
      assertThat(commands.expect(0, "check", "sums").out())
          .contains(pipeline.database() + ".sums", "total", "-9999999.99");
      assertThat(commands.expect(0, "verify").out()).contains("4 equal");
      pipeline.discard();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"full-refresh", "cursor"})
  @Execution(ExecutionMode.CONCURRENT)
  void aRunThatARestartCutsShortIsNeverSeenInPart(String mode, Sandbox sandbox) {
    int rows = 100_000;
    try (Pipeline pipeline =
        polling(sandbox, mode)
            .source("sync.cursor.column", "day")
            .source("copy.max.rows.per.second", "20000")
            .source("sync.interval.ms", "8000")) {
      // Wide enough for a run to take several chunks, and all under one value of the cursor.
      pipeline.execute(
          "CREATE TABLE t (id INT PRIMARY KEY, day DATE, pad VARCHAR(200)); INSERT INTO t VALUES"
              + " (0, '2020-01-01', '')");
      pipeline.deploy();
      pipeline.awaitEqual();
      TableTopic topic = new TableTopic(sandbox.broker(), pipeline, "t");
      long end = topic.end();
      pipeline.execute(
          "INSERT INTO t SELECT n, '2020-01-01', REPEAT('x', 150) FROM " + Observed.numbers(rows));
      pipeline.await("a part of the run", () -> topic.end() > end + 8);
      pipeline.stopSource();
      assertThat(Observed.rows(pipeline, "t", "id")).hasSize(1);
      pipeline.source("copy.max.rows.per.second", "500000").deploy();
      pipeline.resumeSource();
      pipeline.awaitEqual();

      assertThat(Observed.table(pipeline, "t").snapshots())
          .extracting(snapshot -> snapshot.summary().get("total-records"))
          .containsOnly("1", "" + (rows + 1));
      pipeline.discard();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"changed", "id"})
  @Execution(ExecutionMode.CONCURRENT)
  void aCursorLosesNoLateCommitAndWritesNoUnchangedRow(String cursor, Sandbox sandbox) {
    try (Pipeline pipeline = polling(sandbox, "cursor").source("sync.cursor.column", cursor);
        Session slow = mysql.session()) {
      pipeline.execute(
          """
          CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, changed TIMESTAMP NULL DEFAULT CURRENT_TIMESTAMP);
          INSERT INTO t (changed) VALUES (NOW() - INTERVAL 2 DAY), (NOW() + INTERVAL 2 DAY), (NOW() - INTERVAL 1 DAY)
          """);
      pipeline.deploy();
      pipeline.awaitEqual();
      String generation = Observed.generation(pipeline, "t");
      slow.execute(
          "BEGIN; INSERT INTO "
              + pipeline.database()
              + ".t (changed) VALUES (NOW() - INTERVAL 1 MINUTE)");
      pipeline.execute("INSERT INTO t VALUES (), ()");
      pipeline.awaitEqual();
      awaitRuns(sandbox, pipeline, 3);
      sandbox.connect().restart(pipeline.sourceName());
      slow.execute("COMMIT");
      pipeline.awaitEqual();

      awaitRuns(sandbox, pipeline, 2);
      long end = new TableTopic(sandbox.broker(), pipeline, "t").end();
      JsonNode sync = awaitRuns(sandbox, pipeline, 2);
      assertThat(new TableTopic(sandbox.broker(), pipeline, "t").end()).isEqualTo(end);
      assertThat(sync.path("rows").asInt()).isEqualTo(4);
      assertThat(sync.path("nextRun").asText())
          .isGreaterThanOrEqualTo(sync.path("lastRun").asText());
      assertThat(Observed.table(pipeline, "t").currentSnapshot().summary())
          .containsEntry("total-records", "6")
          .containsEntry("total-position-deletes", "0");
      assertThat(Observed.generation(pipeline, "t")).isEqualTo(generation);
      pipeline.discard();
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void aLocalTimeInTheFutureDoesNotMoveTheCursorWestOfUtc(Sandbox sandbox) {
    try (Pipeline pipeline = polling(sandbox, "cursor").source("sync.cursor.column", "changed")) {
      pipeline.execute(
          "CREATE TABLE t (id INT PRIMARY KEY, changed DATETIME DEFAULT CURRENT_TIMESTAMP); INSERT"
              + " INTO t VALUES (1, NOW()), (2, NOW() + INTERVAL 3 HOUR)");
      pipeline.deploy();
      pipeline.awaitEqual();
      pipeline.execute("INSERT INTO t (id) VALUES (3)");
      pipeline.awaitEqual();
      pipeline.discard();
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void reconciliationFindsDeletesAndNullCursorsAndEachWriteModeKeepsToItsOwn(Sandbox sandbox) {
    try (Pipeline pipeline =
        polling(sandbox, "cursor")
            .source("sync.cursor.column", "day")
            .source("sync.cursor.reconcile.ms", "3000")) {
      pipeline.execute(
          "CREATE TABLE t (code INT, day DATE, n INT); INSERT INTO t VALUES (1, '2020-01-01', 0),"
              + " (2, '2020-01-01', 0), (3, '2020-01-05', 0)");
      pipeline.source("sync.match.columns", "Code");
      for (String writes : List.of("insert", "update")) {
        named(pipeline, writes, "query", "TABLE t");
        named(pipeline, writes, "writes", writes);
      }
      pipeline.deploy();
      pipeline.await(
          "the first runs",
          () ->
              Stream.of("t", "insert", "update")
                  .allMatch(name -> Observed.rows(pipeline, name, "code").size() == 3));
      pipeline.execute(
          "BEGIN; DELETE FROM t WHERE code = 1; UPDATE t SET n = 1 WHERE code = 2; INSERT INTO t"
              + " VALUES (4, NULL, 0); COMMIT");

      Map.of(
              "t",
              "[[2, 1], [3, 0], [4, 0]]",
              "insert",
              "[[1, 0], [2, 0], [3, 0], [4, 0]]",
              "update",
              "[[1, 0], [2, 1], [3, 0]]")
          .forEach((name, rows) ->
              pipeline.await(
                  name + " to be " + rows,
                  () -> Observed.rows(pipeline, name, "code", "n").toString().equals(rows)));
      assertThat(new Commands(sandbox, pipeline).expect(0, "verify").out()).contains("3 equal");
      pipeline.discard();
    }
  }

  @ParameterizedTest
  @CsvSource({"NULL, NULL in some row", "1, not unique"})
  @Execution(ExecutionMode.CONCURRENT)
  void aBadMatchKeyStopsJustItsSyncUntilItIsMended(String code, String fault, Sandbox sandbox) {
    try (Pipeline pipeline = polling(sandbox, "cursor").source("sync.cursor.column", "id")) {
      pipeline.execute(
          "CREATE TABLE t (id INT PRIMARY KEY, code INT); CREATE TABLE other LIKE t; INSERT INTO t"
              + " VALUES (1, 1), (2, 2)");
      named(pipeline, "t", "match.columns", "code");
      pipeline.deploy();
      pipeline.awaitEqual();
      pipeline.execute("INSERT INTO t VALUES (3, " + code + "); INSERT INTO other VALUES (1, 1)");

      Commands commands = new Commands(sandbox, pipeline);
      pipeline.await(
          "the failure",
          () ->
              commands
                  .run("status")
                  .out()
                  .contains(pipeline.database() + ".t: its match key (code) is " + fault));
      pipeline.await(
          "the metric", () -> metric(sandbox, pipeline, "sync-failed").equals(List.of("1.0")));
      pipeline.await("the other table", () -> Observed.rows(pipeline, "other", "id").size() == 1);
      assertThat(Observed.rows(pipeline, "t", "id")).hasSize(2);
      pipeline.execute("UPDATE t SET code = 3 WHERE id = 3");
      pipeline.awaitEqual();
      pipeline.await(
          "the metric", () -> metric(sandbox, pipeline, "last-run-rows").equals(List.of("2.0")));
      pipeline.discard();
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void newTablesAndColumnsAreFoundBetweenRunsAndVerifyFindsWhatARunHasNot(Sandbox sandbox) {
    try (Pipeline pipeline =
        polling(sandbox, "cursor")
            .source("sync.cursor.column", "id")
            .source("sync.interval.ms", "3600000")
            .source("schema.refresh.interval.ms", "500")) {
      pipeline.execute(
          "CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 1), (2, 2); CREATE"
              + " TABLE gone LIKE t");
      pipeline.deploy();
      pipeline.awaitEqual();
      pipeline.execute(
          "ALTER TABLE t ADD added INT DEFAULT 5, MODIFY n BIGINT; CREATE TABLE later LIKE t; DROP"
              + " TABLE gone");
      pipeline.awaitEqual();
      pipeline.await(
          "the drop",
          () -> Observed.table(pipeline, "gone").properties().containsKey("tidewater.dropped"));

      pipeline.execute("UPDATE t SET n = 9 WHERE id = 1");
      Commands commands = new Commands(sandbox, pipeline);
      assertThat(commands.expect(1, "verify", "t").out())
          .contains("{\"id\":1} differs in n", "polled");
      commands.expect(0, "resync", "t");
      pipeline.awaitEqual();
      pipeline.discard();
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void oneConnectorMixesTheBinlogWithPollingAndAQueryCannotWrite(Sandbox sandbox) {
    try (Pipeline pipeline =
        Pipeline.fresh(sandbox, "mixed")
            .source("sync.interval.ms", "500")
            .source("database.user", MySqlServer.ADMIN)
            .source("database.password", "")) {
      pipeline.execute(
          "CREATE TABLE t (id INT PRIMARY KEY); CREATE TABLE polled LIKE t; CREATE FUNCTION f()"
              + " RETURNS INT DETERMINISTIC BEGIN INSERT INTO t VALUES (9); RETURN 1; END");
      named(pipeline, "polled", "mode", "full-refresh");
      named(pipeline, "writes", "query", "SELECT f() AS n");
      assertThat(sandbox.connect().validate(withName(pipeline.sourceConfig())).toString())
          .contains("READ ONLY");
      named(pipeline, "writes", "query", "SELECT COUNT(*) AS n FROM t");
      pipeline.deploy();
      pipeline.awaitEqual();
      pipeline.execute("INSERT INTO t VALUES (1); INSERT INTO polled VALUES (2)");
      pipeline.awaitEqual();
      pipeline.await(
          "the query", () -> Observed.rows(pipeline, "writes", "n").equals(List.of("[1]")));

      named(pipeline, "polled", "mode", "binlog");
      named(pipeline, "t", "mode", "full-refresh");
      pipeline.deploy();
      pipeline.execute("INSERT INTO t VALUES (3); DELETE FROM polled");
      pipeline.awaitEqual();
      pipeline.discard();
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void validationPointsToPollingAndPassesItsReadyConfigs(Sandbox sandbox) throws IOException {
    try (Pipeline pipeline = polling(sandbox, "binlog")) {
      pipeline.execute(
          """
          CREATE DATABASE shop; CREATE TABLE shop.events (id INT PRIMARY KEY);
          CREATE TABLE shop.orders (id INT PRIMARY KEY, customer INT, amount DECIMAL(9, 2), updated_at DATETIME)
          """);
      Map<String, List<String>> errors =
          sandbox.connect().validate(withName(pipeline.sourceConfig()));
      assertThat(errors.get("database.hostname").toString())
          .contains("log_bin is OFF", "sync.mode");
      assertThat(errors.get("database.user").toString()).contains("REPLICATION SLAVE", "sync.mode");

      named(
          pipeline.source("sync.mode", "full-refresh"),
          "q",
          "query",
          "SELECT id FROM shop.orders, shop.events");
      named(pipeline, "misspelt", "writes", "insert");
      assertThat(SourceChecks.run(pipeline.sourceConfig()).toString())
          .contains("is ambiguous", "misspelt.writes");

      for (String name : List.of("full-refresh", "cursor", "query", "mixed")) {
        Map<String, String> config =
            ConnectorConfigs.read(
                Checkout.find().root().resolve("connect-config/polling/" + name + ".json"));
        config.putAll(
            Maps.filterKeys(
                name.equals("mixed") ? sandbox.sourceConfig() : pipeline.sourceConfig(),
                key -> key.matches("(database|schema\\.history)\\..*")));
        if (name.equals("mixed")) {
          config.remove("table.include.list");
        }
        assertThat(sandbox.connect().validate(withName(config))).as(name).isEmpty();
      }
    }
  }

  private static Pipeline polling(Sandbox sandbox, String mode) {
    return Pipeline.fresh(sandbox, mysql, "poll")
        .source("database.user", USER)
        .source("sync.mode", mode)
        .source("sync.interval.ms", "1000");
  }

  private static void named(Pipeline pipeline, String table, String setting, String value) {
    pipeline.source("sync.table.%s.%s.%s".formatted(pipeline.database(), table, setting), value);
  }

  private static Map<String, String> withName(Map<String, String> config) {
    return ImmutableMap.<String, String>builder().putAll(config).put("name", "unsent").build();
  }

  private static Multiset<List<Object>> values(Pipeline pipeline, String table, String... columns) {
    Multiset<List<Object>> rows = HashMultiset.create();
    pipeline
        .table(table)
        .ifPresent(found -> IcebergRows.forEach(found, List.of(columns), rows::add));
    return rows;
  }

  private static List<String> metric(Sandbox sandbox, Pipeline pipeline, String name) {
    return sandbox
        .worker()
        .attribute(
            "kafka.connect:type=plugins,tidewater=source-table,database=%s,table=t,*"
                .formatted(pipeline.database()),
            name);
  }

  /** Returns what status then shows of the table's sync. */
  private static JsonNode awaitRuns(Sandbox sandbox, Pipeline pipeline, int runs) {
    Set<List<String>> seen = new HashSet<>();
    pipeline.await(
        runs + " runs",
        () ->
            seen.add(metric(sandbox, pipeline, "last-run-timestamp-seconds"))
                && seen.size() > runs);
    return new Commands(sandbox, pipeline).run("status", "--json").json().at("/tables/0/sync");
  }
}
