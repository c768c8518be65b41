package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.pipeline.Pipeline;
import io.tidewater.sandbox.process.Await;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Values through the binlog, with a check that no copy stepped in to hide a fault. */
@ExtendWith(SharedSandbox.class)
class ValuesIT {
  private static final int LIMIT = 64 << 20;

  @Test
  void everyCharacterOfEveryCharacterSet(Sandbox sandbox) {
    try (Pipeline pipeline = Pipeline.fresh(sandbox, "charsets")) {
      List<String> charsets =
          pipeline
              .session()
              .strings(
                  "SELECT character_set_name FROM information_schema.character_sets WHERE"
                      + " character_set_name != 'binary'");
      String columns =
          charsets.stream()
              .map(name -> "c_%1$s TEXT CHARSET %1$s".formatted(name))
              .collect(Collectors.joining(", "));
      String converted =
          charsets.stream()
              .map("CONVERT(text USING %s)"::formatted)
              .collect(Collectors.joining(", "));
      String raw =
          charsets.stream()
              .map("CONVERT(CHAR(n - 1) USING %s)"::formatted)
              .collect(Collectors.joining(", "));
      // Each row has 256 code points, from the first plane and the emoji; then each single byte.
      streamsAsItCopies(
          pipeline,
          columns,
          """
          SET sql_mode = '', group_concat_max_len = 9999;
          INSERT INTO t SELECT block, %s FROM (
            SELECT n DIV 256 AS block, GROUP_CONCAT(CHAR(n USING utf32) ORDER BY n SEPARATOR '') AS text FROM %s
            WHERE (n < 0x10000 AND n NOT BETWEEN 0xD800 AND 0xDFFF) OR n >= 0x1F600 GROUP BY block) blocks;
          INSERT IGNORE INTO t SELECT 1000 + n, %s FROM %s WHERE n NOT BETWEEN 0xD9 AND 0xE0
          """
              .formatted(converted, Observed.numbers(0x1F6FF), raw, Observed.numbers(256)));
    }
  }

  @Test
  void doublesAndOpaqueValuesInJson(Sandbox sandbox) {
    Random random = new Random(1);
    String doubles =
        IntStream.range(0, 6000)
            .mapToObj(i -> {
              double value =
                  i % 2 == 0
                      ? Double.longBitsToDouble(random.nextLong() & ~(1L << 52))
                      : random.nextInt(100_000) * Math.pow(10, random.nextInt(50) - 28);
              return "(%d, '[%s]')".formatted(i, value);
            })
            .collect(Collectors.joining(", "));
    try (Pipeline pipeline = Pipeline.fresh(sandbox, "json")) {
      streamsAsItCopies(
          pipeline,
          "j JSON",
          "INSERT INTO t VALUES "
              + doubles
              + """
              , (-1, JSON_ARRAY(5e-324, -0e0, 2e23, 1e15, 1e-15, TIME'-30:00:01.5', DATE'2020-01-01', TIMESTAMP'1000-01-01 00:00:00.000001',
                  -0.05, 12345678901234567890123456789.5, REPEAT(x'01', 200), CHAR(1, 8, 12, 31, 34, 47, 92, 127 USING utf8mb4))),
                (-2, JSON_OBJECT('é', REPEAT('🚲', 30000), '', JSON_ARRAY(-40000, 70000, TRUE, NULL, JSON_OBJECT())))
              """);
    }
  }

  @Test
  void partialJsonUpdates(Sandbox sandbox) {
    try (Pipeline pipeline = Pipeline.fresh(sandbox, "partial")) {
      streamsAsItCopies(
          pipeline,
          "first JSON, n INT, j JSON",
          """
          SET binlog_row_value_options = 'PARTIAL_JSON';
          INSERT INTO t SELECT n, '[1]', 0, JSON_OBJECT('a', JSON_ARRAY(1, 2, 3), 'b "é', JSON_OBJECT('c', 1), 'pad', REPEAT('x', 500)) FROM %s;
          UPDATE t SET j = JSON_SET(j, '$.a[1]', 'two', '$."b \\\\"é".c', 1.5e0) WHERE id > 1;
          UPDATE t SET j = JSON_REMOVE(j, '$.a[0]'), first = JSON_REPLACE(first, '$[0]', 2) WHERE id > 2;
          UPDATE t SET j = JSON_SET(j, '$.a[9]', 4, '$.aa', NULL) WHERE id > 3;
          UPDATE t SET j = JSON_REPLACE(j, '$.absent', 0), n = 1
          """
              .formatted(Observed.numbers(5)));
    }
  }

  @Test
  void labelsThatTheDictionaryGarbles(Sandbox sandbox) {
    try (Pipeline pipeline = Pipeline.fresh(sandbox, "labels")) {
      pipeline.execute(
          "CREATE TABLE t (id INT PRIMARY KEY, e ENUM('🚲', 'a🚗', 'b?'), s SET('x', '🚲')) CHARSET"
              + " utf8mb4 COLLATE utf8mb4_bin; INSERT INTO t VALUES (1, '🚲', 'x,🚲')");
      pipeline.deploy();
      pipeline.awaitEqual();
      pipeline.execute("INSERT INTO t VALUES (2, '🚲', '🚲'), (3, 'a🚗', ''), (4, 'b?', NULL)");
      pipeline.awaitEqual();
      pipeline.discard();
    }
  }

  @Test
  void aRowOf64MbPassesAndALargerOneStopsItsTable(Sandbox sandbox) {
    // Random bytes, so that compression does not do the work.
    String noise =
        "(SELECT GROUP_CONCAT(RANDOM_BYTES(1024) SEPARATOR '') FROM "
            + Observed.numbers(LIMIT / 1024)
            + ")";
    try (Pipeline pipeline = Pipeline.fresh(sandbox, "large")) {
      pipeline.execute(
          "SET group_concat_max_len = 1 << 27; CREATE TABLE t (id INT PRIMARY KEY, scan LONGBLOB);"
              + " INSERT INTO t VALUES (1, "
              + noise
              + ")");
      pipeline.deploy();
      pipeline.awaitEqual();
      pipeline.execute("UPDATE t SET scan = " + noise);
      pipeline.awaitEqual();

      pipeline.execute("UPDATE t SET scan = REPEAT('x', " + (LIMIT + 1) + ")");
      assertThat(pipeline.awaitFailure(pipeline.sourceName()))
          .contains(pipeline.database() + ".t", "64 MB", "column scan")
          .doesNotContain("xxx");
      pipeline.discard();
    }
  }

  @Test
  void optionsChangeTheTypesOfAllOrOfNamedColumns(Sandbox sandbox) {
    try (Pipeline pipeline = Pipeline.fresh(sandbox, "options")) {
      pipeline.execute(
          """
          CREATE TABLE t (id INT PRIMARY KEY, flag BOOL, small TINYINT, at DATETIME, opens TIME(1), t_at DATETIME(2), t_bytes BINARY(2), t_price DECIMAL(4,2), t_ratio FLOAT);
          INSERT INTO t VALUES (1, 1, 5, '2025-07-01 12:00', '09:30:00.5', '2025-01-02 03:04:05.6', x'0a', 1.5, 0.1),
            (2, 0, 5, '2025-03-30 02:30', '24:00', NULL, NULL, NULL, NULL), (3, NULL, 5, '2025-10-26 02:30', '-00:01', NULL, NULL, NULL, NULL)
          """);
      pipeline
          .source("type.boolean.columns", ".*")
          .source("type.time.columns", ".*")
          .source("type.timestamptz.zone", "Europe/Paris")
          .source("type.text.columns", ".*\\.t\\.t_.*")
          .deploy();
      Supplier<List<String>> rows =
          () ->
              Observed.rows(
                  pipeline,
                  "t",
                  "flag",
                  "small",
                  "at",
                  "opens",
                  "t_at",
                  "t_bytes",
                  "t_price",
                  "t_ratio",
                  "_invalid_values");
      pipeline.await("the copy", () -> rows.get().size() == 3);
      pipeline.execute(
          "INSERT INTO t SELECT id + 10, flag, small, at, opens, t_at, t_bytes, t_price, t_ratio"
              + " FROM t");
      pipeline.await("the inserts", () -> rows.get().size() == 6);

      assertThat(Set.copyOf(rows.get()))
          .containsExactlyInAnyOrder(
              "[true, 5, 2025-07-01T10:00Z, 09:30:00.500, 2025-01-02 03:04:05.60, 0x0A00, 1.50,"
                  + " 0.1, null]",
              "[false, 5, null, null, null, null, null, null, {at=2025-03-30 02:30:00,"
                  + " opens=24:00:00.0}]",
              "[null, 5, 2025-10-26T00:30Z, null, null, null, null, null, {opens=-00:01:00.0}]");

      pipeline.execute("UPDATE t SET flag = 2");
      assertThat(pipeline.awaitFailure(pipeline.sourceName()))
          .contains(pipeline.database() + ".t", "column flag", "type.boolean.columns");

      pipeline.source("type.boolean.columns", "").deploy();
      Await.until(
          "the copy as integers",
          Duration.ofMinutes(1),
          () -> Set.copyOf(Observed.rows(pipeline, "t", "flag")).equals(Set.of("[2]")));
      pipeline.discard();
    }
  }

  /** Fills a streamed table, and then has the same rows copied. */
  private static void streamsAsItCopies(Pipeline pipeline, String columns, String fill) {
    pipeline.execute("CREATE TABLE t (id INT PRIMARY KEY, " + columns + ")");
    pipeline.deploy();
    pipeline.await(
        "the empty table",
        () -> pipeline.table("t").filter(table -> table.currentSnapshot() != null).isPresent());
    String generation = Observed.generation(pipeline, "t");
    pipeline.execute(fill);
    pipeline.awaitEqual();
    assertThat(Observed.generation(pipeline, "t")).isEqualTo(generation);

    pipeline.execute("RENAME TABLE t TO copied");
    pipeline.awaitEqual();
    pipeline.discard();
  }
}
