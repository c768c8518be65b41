package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an operator does through the connectors' configs. */
@ExtendWith(SharedSandbox.class)
class OperatorIT {
  private static final String TWO_TABLES =
      "CREATE TABLE a (id INT PRIMARY KEY, card CHAR(16)); CREATE TABLE b LIKE a; INSERT INTO a"
          + " VALUES (1, '4111111111111111'); INSERT INTO b TABLE a";

  @Test
  void aTableAddedToTheListIsCopiedAlone(Sandbox sandbox) {
    try (Pipeline pipeline = Pipeline.fresh(sandbox, "added")) {
      pipeline.execute(TWO_TABLES);
      pipeline.capture(List.of("a")).deploy();
      pipeline.awaitEqual();
      awaitOffset(sandbox, pipeline);
      String generation = Observed.generation(pipeline, "a");
      assertThat(pipeline.table("b")).isEmpty();

      pipeline.capture(List.of("a", "b")).deploy();
      pipeline.execute("INSERT INTO a VALUES (2, NULL)");
      pipeline.awaitEqual();

      assertThat(Observed.generation(pipeline, "a")).isEqualTo(generation);
      pipeline.discard();
    }
  }

  @Test
  void aRecopyHappensOnceAndReplacesTheTableInOneCommit(Sandbox sandbox) {
    try (Pipeline pipeline =
        Pipeline.fresh(sandbox, "recopy")
            .source("copy.chunk.rows", "10")
            .sink("commit.interval.ms", "50")) {
      pipeline.execute(
          TWO_TABLES + "; INSERT INTO a SELECT n + 1, NULL FROM " + Observed.numbers(2999));
      pipeline.deploy();
      pipeline.awaitEqual();
      awaitOffset(sandbox, pipeline);
      String other = Observed.generation(pipeline, "b");
      long before = Observed.table(pipeline, "a").currentSnapshot().sequenceNumber();

      pipeline.execute("SET sql_log_bin = 0; DELETE FROM a WHERE id > 2000; SET sql_log_bin = 1");
      pipeline.source("recopy.tables", pipeline.database() + ".a").deploy();
      pipeline.awaitEqual();
      assertThat(Observed.table(pipeline, "a").currentSnapshot().sequenceNumber())
          .isEqualTo(before + 1);
      assertThat(Observed.generation(pipeline, "b")).isEqualTo(other);

      String generation = Observed.generation(pipeline, "a");
      awaitOffset(sandbox, pipeline);
      pipeline.stopSource();
      pipeline.execute("DELETE FROM a WHERE id = 1");
      pipeline.resumeSource();
      pipeline.awaitEqual();
      assertThat(Observed.generation(pipeline, "a")).isEqualTo(generation);
      pipeline.discard();
    }
  }

  @Test
  void anExcludedColumnNeverReachesKafka(Sandbox sandbox) {
    try (Pipeline pipeline = Pipeline.fresh(sandbox, "excluded")) {
      pipeline.execute(TWO_TABLES);
      pipeline.source("column.exclude.list", pipeline.database() + ".a.card").deploy();
      pipeline.await("the copy", () -> Observed.rows(pipeline, "a", "id").size() == 1);
      pipeline.execute(
          "UPDATE a SET id = 2; ALTER TABLE a ADD n INT; INSERT INTO a VALUES (3,"
              + " '4111111111111111', 0)");
      pipeline.await(
          "the changes", () -> Observed.rows(pipeline, "a", "id").equals(List.of("[2]", "[3]")));

      assertThat(topicAsText(sandbox, pipeline, "b")).contains("4111", "card");
      assertThat(topicAsText(sandbox, pipeline, "a"))
          .contains("Update")
          .doesNotContain("4111", "card");

      pipeline.source("column.exclude.list", pipeline.database() + ".a.id").deploy();
      assertThat(pipeline.awaitFailure(pipeline.sourceName()))
          .contains(pipeline.database() + ".a", "key column id is excluded");
      pipeline.discard();
    }
  }

  @Test
  void aWrongPasswordIsRefusedWhenTheConfigIsSent(Sandbox sandbox) {
    try (Pipeline pipeline =
        Pipeline.fresh(sandbox, "login").source("database.password", "hunter2")) {
      assertThatThrownBy(pipeline::deploy)
          .hasMessageContaining("refused the login")
          .hasMessageNotContaining("hunter2");
    }
  }

  @ParameterizedTest(name = "made in format {0}")
  @ValueSource(strings = {"2", "3"})
  void formatThreeHasDeletionVectorsAlsoAfterAnUpgrade(String format, Sandbox sandbox) {
    try (Pipeline pipeline =
        Pipeline.fresh(sandbox, "vectors")
            .sink("iceberg.tables.auto-create-props.format-version", format)) {
      pipeline.execute("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3)");
      pipeline.deploy();
      for (int id = 1; id <= 2; id++) {
        pipeline.awaitEqual();
        if (id == 2) {
          Observed.table(pipeline, "t").updateProperties().set("format-version", "3").commit();
        }
        pipeline.execute("DELETE FROM t WHERE id = " + id);
      }
      pipeline.awaitEqual();

      assertThat(Observed.table(pipeline, "t").currentSnapshot().summary())
          .containsEntry("added-dvs", "1")
          .containsEntry("total-delete-files", "1");
      pipeline.discard();
    }
  }

  /** Waits for an offset that is newer than all that has happened so far. */
  static void awaitOffset(Sandbox sandbox, Pipeline pipeline) {
    for (int i = 0; i < 2; i++) {
      var before = sandbox.connect().offsets(pipeline.sourceName());
      pipeline.execute("CREATE VIEW passing AS SELECT 1; DROP VIEW passing");
      pipeline.await(
          "a new offset", () -> !sandbox.connect().offsets(pipeline.sourceName()).equals(before));
    }
  }

  /** As Avro alone reads it. */
  private static String topicAsText(Sandbox sandbox, Pipeline pipeline, String table) {
    StringBuilder text = new StringBuilder();
    for (byte[] record : new TableTopic(sandbox.broker(), pipeline, table).read(0)) {
      try (var container =
          new DataFileStream<>(new ByteArrayInputStream(record), new GenericDatumReader<>())) {
        text.append(container.getSchema()).append(container.next());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return text.toString();
  }
}
