package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.compare.IcebergRows;
import io.tidewater.sandbox.pipeline.Pipeline;
import io.tidewater.sandbox.process.Await;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Binlogs that are odd, interrupted or gone. */
@ExtendWith(SharedSandbox.class)
@Order(1) // Before CrashIT takes the sandbox without GTIDs.
class BinlogIT {
  private static final String TABLE =
      "CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1, 1), (2, 2)";

  @Test
  void aPurgedBinlogIsNoticedWithoutGtids(@SharedSandbox.WithoutGtids Sandbox sandbox) {
    purge(sandbox);
  }

  @Test
  void aPurgedBinlogStopsOnRequestAndOtherwiseCopiesAgain(Sandbox sandbox) {
    purge(sandbox);
  }

  private void purge(Sandbox sandbox) {
    try (Pipeline pipeline =
        running(
            Pipeline.fresh(sandbox, "purged").source("binlog.purged.action", "stop"),
            TABLE,
            sandbox)) {
      pipeline.stopSource();
      pipeline.execute("DELETE FROM t WHERE id = 1; FLUSH BINARY LOGS; FLUSH BINARY LOGS");
      purgeOldBinlogs(pipeline);
      sandbox.connect().resume(pipeline.sourceName());
      assertThat(pipeline.awaitFailure(pipeline.sourceName()))
          .contains("purged", "binlog.purged.action");

      pipeline.source("binlog.purged.action", "recopy").deploy();
      Await.until("the new copy", Duration.ofMinutes(1), () -> pipeline.difference().isEmpty());
      pipeline.discard();
    }
  }

  @Test
  void aServerThatLacksWhatWasSentStopsTheSourceUntilItsOffsetsAreReset(Sandbox sandbox) {
    try (Pipeline pipeline = running(Pipeline.fresh(sandbox, "lacking"), TABLE, sandbox)) {
      pipeline.stopSource();
      boolean renamed = pipeline.session().number("SELECT 0 /*!80200 + 1 */") == 1;
      pipeline.execute(
          "DELETE FROM t WHERE id = 1; "
              + (renamed ? "RESET BINARY LOGS AND GTIDS" : "RESET MASTER"));
      sandbox.connect().resume(pipeline.sourceName());
      assertThat(pipeline.awaitFailure(pipeline.sourceName()))
          .contains("lacks transactions that were already sent");

      sandbox.connect().stop(pipeline.sourceName());
      sandbox.connect().resetOffsets(pipeline.sourceName());
      pipeline.resumeSource();
      pipeline.awaitEqual();
      pipeline.discard();
    }
  }

  @Test
  void aRestartOfMySqlNeedsNoCopy(Sandbox sandbox) {
    try (Pipeline pipeline = running(Pipeline.fresh(sandbox, "restart"), TABLE, sandbox)) {
      String generation = Observed.generation(pipeline, "t");
      sandbox.mysql().restart();
      try (var session = sandbox.mysql().session()) {
        session.execute("UPDATE " + pipeline.database() + ".t SET v = 7");
      }

      pipeline.await(
          "the update", () -> Observed.rows(pipeline, "t", "v").equals(List.of("[7]", "[7]")));
      assertThat(Observed.generation(pipeline, "t")).isEqualTo(generation);
    }
  }

  @Test
  void compressedXaAndRolledBackTransactionsNeedNoCopy(Sandbox sandbox) {
    try (Pipeline pipeline = running(Pipeline.fresh(sandbox, "odd"), TABLE, sandbox);
        var other = sandbox.mysql().session()) {
      String generation = Observed.generation(pipeline, "t");
      pipeline.execute(
          "SET binlog_transaction_compression = ON; INSERT INTO t SELECT n + 10, n FROM "
              + Observed.numbers(200_000));
      pipeline.execute(
          "XA START 'late'; UPDATE t SET v = 0 WHERE id > 100000; XA END 'late'; XA PREPARE"
              + " 'late'");
      other.execute(
          "USE "
              + pipeline.database()
              + "; XA START 'one'; DELETE FROM t WHERE id = 1; XA END 'one'; XA COMMIT 'one' ONE"
              + " PHASE");
      other.execute(
          "XA START 'no'; DELETE FROM t WHERE id = 2; XA END 'no'; XA PREPARE 'no'; XA ROLLBACK"
              + " 'no'");
      pipeline.awaitEqual();
      pipeline.execute(
          "XA COMMIT 'late'; SET binlog_row_image = 'MINIMAL'; DELETE FROM t WHERE id = 11");
      pipeline.awaitEqual();

      assertThat(Observed.generation(pipeline, "t")).isEqualTo(generation);
      pipeline.discard();
    }
  }

  @Test
  void anXaTransactionPreparedBeforeARestartCopiesOnlyItsTables(Sandbox sandbox) {
    try (Pipeline pipeline =
        running(
            Pipeline.fresh(sandbox, "xa"),
            TABLE + "; CREATE TABLE u LIKE t; INSERT INTO u TABLE t",
            sandbox)) {
      String generation = Observed.generation(pipeline, "u");
      pipeline.execute("XA START 'x'; UPDATE t SET v = 9; XA END 'x'; XA PREPARE 'x'");
      OperatorIT.awaitOffset(sandbox, pipeline);
      pipeline.stopSource();
      pipeline.execute("XA COMMIT 'x'");
      pipeline.resumeSource();
      pipeline.awaitEqual();

      assertThat(Observed.generation(pipeline, "u")).isEqualTo(generation);
      pipeline.discard();
    }
  }

  @Test
  void aStatementReachesTablesThroughTriggers(Sandbox sandbox) {
    try (Pipeline pipeline =
        Pipeline.fresh(sandbox, "trigger")
            .capture(List.of("t"))
            .source("copy.repair.interval.ms", "0")) {
      running(
          pipeline,
          TABLE
              + "; CREATE TABLE hidden (id INT); CREATE TRIGGER bump AFTER INSERT ON hidden FOR"
              + " EACH ROW UPDATE t SET v = v + 1",
          sandbox);
      pipeline.execute(
          "SET binlog_format = 'STATEMENT'; INSERT INTO hidden VALUES (1); SET binlog_format ="
              + " 'ROW'");
      pipeline.awaitEqual();

      pipeline.discard();
    }
  }

  @Test
  void aRollbackThatCannotUndoEverything(@SharedSandbox.WithoutGtids Sandbox sandbox) {
    try (Pipeline pipeline =
        running(
            Pipeline.fresh(sandbox, "savepoint"),
            TABLE + "; CREATE TABLE plain (id INT) ENGINE = MyISAM",
            sandbox)) {
      pipeline.execute(
          "BEGIN; UPDATE t SET v = 20; SAVEPOINT s; INSERT INTO plain VALUES (1); DELETE FROM t;"
              + " ROLLBACK TO s; COMMIT");
      pipeline.awaitEqual();
      pipeline.discard();
    }
  }

  @Test
  void aBusyTableWithNoKeyIsCopiedWithoutGtids(@SharedSandbox.WithoutGtids Sandbox sandbox) {
    aTableUnderConstantWritesShowsOnlyWholeTransactions("INDEX (id)", "FULL", sandbox);
  }

  /** Copies must end although the writes that disturb them never pause. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INDEX (id)       | FULL
          PRIMARY KEY (id) | MINIMAL
          """)
  void aTableUnderConstantWritesShowsOnlyWholeTransactions(
      String key, String image, Sandbox sandbox) {
    int rows = 30_000;
    try (Pipeline pipeline =
        Pipeline.fresh(sandbox, "busy")
            .source("copy.repair.interval.ms", "0")
            .source("copy.chunk.rows", "100")) {
      pipeline.execute(
          "CREATE TABLE t (id INT NOT NULL, v INT, pad INT, "
              + key
              + "); INSERT INTO t SELECT n, 0, 0 FROM "
              + Observed.numbers(rows));
      pipeline.execute("SET binlog_row_image = '" + image + "'");
      pipeline.deploy();
      Random random = new Random(1);
      pipeline.await(
          "three snapshots",
          () -> {
            for (int i = 0; i < 300; i++) {
              pipeline.execute(
                  "BEGIN; UPDATE t SET v = v + 1 WHERE id = %d; UPDATE t SET v = v - 1 WHERE id = %d; COMMIT; DO SLEEP(0.002)"
                      .formatted(1 + random.nextInt(rows), 1 + random.nextInt(rows)));
            }
            return pipeline
                .table("t")
                .filter(table -> Iterables.size(table.snapshots()) >= 3)
                .isPresent();
          });
      pipeline.awaitEqual();

      var table = Observed.table(pipeline, "t");
      for (var snapshot : table.snapshots()) {
        List<Integer> values = new ArrayList<>();
        IcebergRows.forEach(table, snapshot, List.of("v"), row -> values.add((Integer) row.get(0)));
        if (snapshot.summary().get("tidewater.progress").contains("LIVE")) {
          assertThat(values).hasSize(rows);
          assertThat(values.stream().mapToInt(value -> value).sum()).isZero();
        }
      }
      pipeline.discard();
    }
  }

  /** Leaves only the newest file. */
  static void purgeOldBinlogs(Pipeline pipeline) {
    // The server keeps a file for as long as a stopped source's connection lingers on it.
    pipeline.await(
        "the purge",
        () -> {
          pipeline.execute(
              "PURGE BINARY LOGS TO '"
                  + Iterables.getLast(pipeline.session().strings("SHOW BINARY LOGS"))
                  + "'");
          return pipeline.session().strings("SHOW BINARY LOGS").size() == 1;
        });
  }

  private static Pipeline running(Pipeline pipeline, String sql, Sandbox sandbox) {
    pipeline.execute(sql);
    pipeline.deploy();
    pipeline.awaitEqual();
    OperatorIT.awaitOffset(sandbox, pipeline);
    return pipeline;
  }
}
