package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.mysql.Session;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedSandbox.class)
class SchemaChangeIT {
  private static final int ROWS = 20_000;
  private static final List<String> IN_PLACE =
      List.of(
          "ALTER TABLE t ADD note VARCHAR(20) AFTER id, ADD doc JSON",
          "ALTER TABLE t DROP spare",
          "ALTER TABLE t RENAME COLUMN n TO qty, CHANGE name n VARCHAR(10)",
          "ALTER TABLE t MODIFY price DECIMAL(8,2) FIRST",
          "ALTER TABLE t MODIFY id BIGINT NOT NULL, MODIFY qty BIGINT",
          "ALTER TABLE t MODIFY n VARCHAR(300), MODIFY price DECIMAL(30,2)",
          "ALTER TABLE t MODIFY n TEXT, MODIFY state ENUM('new', 'paid', 'sent')",
          "ALTER TABLE t ALTER qty SET DEFAULT 5",
          "ALTER TABLE t MODIFY qty BIGINT NOT NULL COMMENT 'How many', COMMENT 'Order lines'",
          "ALTER TABLE t MODIFY qty BIGINT NULL COMMENT 'How many'",
          "CREATE INDEX by_qty ON t (qty); ALTER TABLE t ADD UNIQUE u (id, qty), ADD INDEX ((qty +"
              + " 1)); DROP INDEX by_qty ON t",
          "ALTER TABLE parent MODIFY id INT COMMENT 'Still NOT NULL'",
          "ALTER TABLE parent ADD label TEXT FIRST; ALTER TABLE parent RENAME COLUMN id TO code;"
              + " OPTIMIZE TABLE t; CREATE TABLE IF NOT EXISTS t (x INT)");

  @ParameterizedTest
  @ValueSource(strings = {"PRIMARY KEY (id)", "INDEX (id)"})
  void changesInPlaceReadNoRowAndRewriteNoFile(String key, Sandbox sandbox) {
    try (Pipeline pipeline = filled(sandbox, key)) {
      String generation = Observed.generation(pipeline, "t");
      Set<String> files = Observed.dataFiles(pipeline, "t");
      int fieldId = Observed.table(pipeline, "t").schema().findField("n").fieldId();
      long sent = Observed.rowsSentToSource(pipeline);

      int id = 0;
      for (String change : IN_PLACE) {
        // A new unique key would become the key of a table that has none.
        pipeline.execute(
            key.startsWith("PRIMARY") ? change : change.replace("ADD UNIQUE u", "ADD INDEX u"));
        boolean stopped = ++id % 4 == 0;
        if (stopped) {
          pipeline.stopSource();
        }
        pipeline.execute("UPDATE t SET price = price + 1, state = 2 WHERE id = " + id);
        if (stopped) {
          pipeline.execute("ALTER TABLE t ADD while_stopped" + id + " DATE");
          pipeline.resumeSource();
        }
        pipeline.awaitEqual();
      }

      assertThat(Observed.generation(pipeline, "t")).isEqualTo(generation);
      assertThat(Observed.dataFiles(pipeline, "t")).containsAll(files);
      assertThat(Observed.rowsSentToSource(pipeline) - sent)
          .as("rows sent, which are all the dictionary's")
          .isLessThan(ROWS / 4);
      var table = Observed.table(pipeline, "t");
      assertThat(table.schema().findField("qty").fieldId()).isEqualTo(fieldId);
      assertThat(table.schema().findField("qty").doc()).isEqualTo("How many");
      assertThat(table.properties()).containsEntry("comment", "Order lines");
      pipeline.discard();
    }
  }

  @Test
  void defaultsCascadesAndTruncationNeedNoCopy(Sandbox sandbox) {
    try (Pipeline pipeline = filled(sandbox, "PRIMARY KEY (id)")) {
      String generation = Observed.generation(pipeline, "t");

      pipeline.execute(
          "ALTER TABLE t ADD a INT DEFAULT 8, ADD b VARCHAR(9) NOT NULL DEFAULT 'é', ADD c DATE NOT"
              + " NULL DEFAULT '2020-02-29', ADD d DECIMAL(5,2) NOT NULL");
      pipeline.awaitEqual();
      pipeline.execute(
          "UPDATE parent SET id = id + 10 WHERE id = 1; DELETE FROM parent WHERE id = 2; UPDATE t"
              + " SET a = 9 WHERE id < 9");
      pipeline.awaitEqual();
      pipeline.execute("TRUNCATE t; INSERT INTO t (id, d) VALUES (1, 0)");
      pipeline.awaitEqual();

      assertThat(Observed.generation(pipeline, "t")).isEqualTo(generation);
      pipeline.discard();
    }
  }

  @Test
  void aDroppedTableIsKeptAndMarkedUntilItReturns(Sandbox sandbox) {
    try (Pipeline pipeline = Pipeline.fresh(sandbox, "dropped")) {
      pipeline.execute("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
      pipeline.deploy();
      pipeline.awaitEqual();

      pipeline.execute("INSERT INTO t VALUES (2); DROP TABLE t");
      pipeline.await(
          "the mark",
          () -> "true".equals(Observed.table(pipeline, "t").properties().get("tidewater.dropped")));
      assertThat(Observed.rows(pipeline, "t", "id")).containsExactly("[1]", "[2]");

      pipeline.execute("CREATE TABLE t (code CHAR(1) PRIMARY KEY); INSERT INTO t VALUES ('a')");
      pipeline.awaitEqual();
      assertThat(Observed.table(pipeline, "t").properties()).doesNotContainKey("tidewater.dropped");
      pipeline.discard();
    }
  }

  @Test
  void aChangeThatBypassedTheBinlogIsFoundAtTheNextRow(Sandbox sandbox) {
    try (Pipeline pipeline = Pipeline.fresh(sandbox, "unlogged")) {
      pipeline.execute("CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1, 1)");
      pipeline.deploy();
      pipeline.awaitEqual();

      pipeline.execute(
          "SET sql_log_bin = 0; ALTER TABLE t MODIFY v CHAR(3); SET sql_log_bin = 1; INSERT INTO t"
              + " VALUES (2, 'two')");
      pipeline.awaitEqual();
      pipeline.discard();
    }
  }

  @Test
  void aTableThatKeepsNoneOfItsLoggedRowsIsRefused(Sandbox sandbox) {
    try (Pipeline pipeline = Pipeline.fresh(sandbox, "engine")) {
      pipeline.execute("CREATE TABLE t (id INT PRIMARY KEY) ENGINE = BLACKHOLE");
      pipeline.deploy();

      assertThat(pipeline.awaitFailure(pipeline.sourceName()))
          .contains(pipeline.database() + ".t", "blackhole");
      pipeline.discard();
    }
  }

  @Test
  void namesThatWouldCollideAsTopicsOrInAvroStayApart(Sandbox sandbox) {
    try (Pipeline pipeline = Pipeline.fresh(sandbox, "names")) {
      int value = 0;
      for (String name :
          List.of(
              "a.b",
              "a_b",
              "a b",
              "A_B",
              "é",
              "è",
              "x`; DROP TABLE a_b; --",
              "../..",
              "1",
              "?%s")) {
        pipeline.execute(
            "CREATE TABLE %1$s (id INT PRIMARY KEY, `a b` INT, a_x20b INT, `a.b` INT, _2 INT, _op INT, `?%%'` DATE); INSERT INTO %1$s VALUES (1, 2, 3, 4, 5, %2$d, NULL)"
                .formatted(Session.quote(name), value++));
      }
      pipeline.deploy();
      pipeline.awaitEqual();
      pipeline.execute("UPDATE `a.b` SET `a b` = 7; DELETE FROM a_b");
      pipeline.awaitEqual();
      pipeline.discard();
    }
  }

  private static Pipeline filled(Sandbox sandbox, String key) {
    Pipeline pipeline = Pipeline.fresh(sandbox, "schema");
    pipeline.execute(
        """
        CREATE TABLE parent (id INT PRIMARY KEY);
        INSERT INTO parent VALUES (0), (1), (2);
        CREATE TABLE t (id INT NOT NULL, n INT, name VARCHAR(10), price DECIMAL(8,2), state ENUM('new', 'paid'), spare INT, parent INT,
          %s, FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE SET NULL ON UPDATE CASCADE);
        INSERT INTO t SELECT n, n, n, n / 100, 'new', n, n %% 3 FROM %s
        """
            .formatted(key, Observed.numbers(ROWS)));
    pipeline.deploy();
    pipeline.awaitEqual();
    return pipeline;
  }
}
