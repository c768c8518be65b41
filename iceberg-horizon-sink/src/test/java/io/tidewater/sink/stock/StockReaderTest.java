package io.tidewater.sink.stock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Longs;
import io.tidewater.sink.commit.TestTable;
import io.tidewater.sink.records.ConnectType;
import io.tidewater.sink.stream.Patience;
import io.tidewater.sink.stream.TableStats;
import io.tidewater.sink.stream.TableWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StockReaderTest {
  private static final String TOPIC = "server.db.t";
  private static final Schema KEY = SchemaBuilder.struct().field("id", Schema.INT32_SCHEMA).build();
  private static final Schema NARROW = row().field("n", Schema.OPTIONAL_INT32_SCHEMA).build();
  private static final Schema WIDE =
      row()
          .field("added", SchemaBuilder.string().optional().defaultValue("x").build())
          .field("n", Schema.OPTIONAL_INT64_SCHEMA)
          .build();

  private final List<List<SinkRecord>> partitions = List.of(new ArrayList<>(), new ArrayList<>());
  private final int[] positions = new int[2];
  private final List<SinkRecord> deadLetters = new ArrayList<>();
  @TempDir Path cache;
  private TestTable table;
  private StockReader reader;
  private Defaults defaults = Defaults.KEPT;
  private boolean setsAside;
  private boolean trustsGaps;
  private Duration waited = Duration.ZERO;
  private int seeks;
  private String topic = TOPIC;
  private long time;

  @BeforeEach
  void open() {
    table = new TestTable(cache, 2);
    restart();
  }

  @AfterEach
  void close() {
    reader.close();
  }

  @ParameterizedTest
  @CsvSource({
    "mirror, 0",
    "mirror, 1",
    "soft-delete, 0",
    "soft-delete, 1",
    "history, 0",
    "history, 1"
  })
  void aTruncateAndANewSchemaHoldWhicheverPartitionIsReadFirst(String mode, int first) {
    table.set("write-mode", mode);
    send(0, "r", NARROW, 0, 10);
    send(1, "r", NARROW, 1, 11);
    send(1, "c", NARROW, 5, 15);
    send(0, "t", NARROW, 0);
    send(1, "c", NARROW, 5, 15);
    send(1, "c", NARROW, 3, 13);
    send(0, "c", WIDE, 2, null, 1L << 40);

    read(first);
    restart();
    read(1 - first);

    assertThat(table.records(table.load().schema()))
        .filteredOn(row ->
            !Boolean.TRUE.equals(row.getField("_deleted")) && row.getField("_valid_to") == null)
        .extracting(
            row -> row.getField("id") + " " + row.getField("added") + " " + row.getField("n"))
        .containsExactlyInAnyOrder("2 null 1099511627776", "3 x 13", "5 x 15");
  }

  @Test
  void aLogHasEachRecordOnceThroughRestartsAndLostReplies() {
    table.set("write-mode", "append");
    send(0, "c", NARROW, 0, 1);
    send(0, "d", NARROW, 0, 1);
    add(0, new Struct(KEY).put("id", 0), null);
    table.afterNextCommit(() -> {
      throw new IllegalStateException("The reply was lost");
    });
    read(0);
    restart();
    send(0, "c", NARROW, 0, 2);
    read(0);

    assertThat(table.rows("_op", "n")).containsExactlyInAnyOrder("[c, 1]", "[d, null]", "[c, 2]");
    assertThat(reader.durableOffsets()).isEqualTo(Map.of(0, 4L));
  }

  @Test
  void aColumnThatMayHaveBeenRenamedStopsTheTableUntilItIsNamed() {
    send(0, "c", NARROW, 0, 1);
    read(0);
    send(0, "c", row().field("m", Schema.OPTIONAL_INT32_SCHEMA).build(), 2, 3);
    assertThatThrownBy(() -> read(0)).hasMessageContainingAll("db.t", "m:n", "rename-columns");

    table.set("rename-columns", "m:n");
    restart();
    read(0);
    assertThat(table.rows("id", "n")).containsExactlyInAnyOrder("[0, 1]", "[2, 3]");
  }

  @Test
  void aKeyThatDoesNotKeepARowInOnePartitionStopsTheTable() {
    table.set("id-columns", "n");
    send(0, "c", NARROW, 0, 1);
    assertThatThrownBy(() -> read(0)).hasMessageContaining("several partitions");

    table.set("id-columns", "");
    table.catalog().dropTable(TestTable.IDENTIFIER, false);
    restart();
    read(0);
    Schema wider = SchemaBuilder.struct().field("id", Schema.INT64_SCHEMA).build();
    partitions
        .get(1)
        .add(new SinkRecord(TOPIC, 1, wider, new Struct(wider).put("id", 0L), null, null, 0));
    assertThatThrownBy(() -> read(1)).hasMessageContaining("several partitions");
  }

  @Test
  void aSecondTopicIsNeverWrittenToTheSameTable() {
    send(0, "c", NARROW, 0, 1);
    read(0);
    topic = "other.db.t";
    restart();
    assertThatThrownBy(() -> read(0))
        .hasMessageContainingAll("another topic", "iceberg.tables.name");
  }

  @Test
  void aDefaultThatMayStandForNullStopsTheTable() {
    defaults = Defaults.DOUBTED;
    restart();
    send(0, "c", WIDE, 0, "x", 1L);
    assertThatThrownBy(() -> read(0)).hasMessageContainingAll("added", "replace.null.with.default");
  }

  @Test
  void aTopicThatWasMadeAnewStopsTheTable() {
    send(0, "c", NARROW, 0, 1);
    send(0, "c", NARROW, 2, 1);
    read(0);
    partitions.get(0).clear();
    restart();
    send(0, "c", NARROW, 4, 1);
    assertThatThrownBy(() -> read(0)).hasMessageContaining("made anew");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void recordsThatExpiredUnreadStopTheTableUnlessGapsAreTrusted(boolean restarts) {
    send(0, "c", NARROW, 0, 1);
    read(0);
    send(0, "u", NARROW, 0, 2);
    send(0, "c", NARROW, 2, 1);
    remove(0, 2);
    if (restarts) {
      restart();
    }
    assertThatThrownBy(() -> read(0))
        .hasMessageContainingAll("offsets 1 to 1 of partition 0", "debezium.trust.gaps");
    assertThat(table.rows("id", "n")).containsExactly("[0, 1]");

    trustsGaps = true;
    restart();
    read(0);
    assertThat(table.rows("id", "n")).containsExactlyInAnyOrder("[0, 1]", "[2, 1]");
  }

  @Test
  void recordsThatExpiredAfterTheyWereReadAreNoLoss() {
    send(0, "c", NARROW, 0, 1);
    read(0);
    remove(0, 1);
    send(0, "c", NARROW, 2, 1);
    restart();
    read(0);
    assertThat(table.rows("id")).containsExactlyInAnyOrder("[0]", "[2]");
  }

  @Test
  void theMarkersOfTransactionsCostOneLookAndHideNoLaterLoss() {
    table.set("write-mode", "append");
    send(0, "c", NARROW, 0, 0);
    read(0);
    seeks = 0;
    for (int n = 1; n <= 3; n++) {
      partitions.get(0).add(null);
      send(0, "u", NARROW, 0, n);
    }
    read(0);
    assertThat(table.rows("n")).containsExactlyInAnyOrder("[0]", "[1]", "[2]", "[3]");
    assertThat(seeks).isEqualTo(1);

    waited = Duration.ofHours(1);
    send(0, "u", NARROW, 0, 4);
    send(0, "u", NARROW, 0, 5);
    remove(0, 8);
    assertThatThrownBy(() -> read(0)).hasMessageContaining("offsets 7 to 7");
  }

  @Test
  void aBadRecordStopsTheTableUnlessItMayBeSetAside() {
    send(0, "c", NARROW, 0, 1);
    add(0, null, "secret");
    send(0, "c", NARROW, 2, 1);
    assertThatThrownBy(() -> read(0))
        .hasMessageContainingAll("offset 1", "errors.deadletterqueue.topic.name")
        .hasMessageNotContaining("secret");

    setsAside = true;
    restart();
    read(0);
    assertThat(table.rows("id")).containsExactlyInAnyOrder("[0]", "[2]");
    assertThat(deadLetters).extracting(SinkRecord::value).containsExactly("secret");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Time           | 1500                        | 1500000
          MicroTime      | -3020399000000              | Invalid[text=-838:59:59]
          NanoTime       | 1000                        | 1
          Timestamp      | -1                          | -1000
          NanoTimestamp  | -1000                       | -1
          ZonedTimestamp | 1970-01-01T01:00:00.5+01:00 | 500000
          IsoDate        | 1970-01-03Z                 | 2
          IsoTime        | 00:00:01.25Z                | 1250000
          IsoTimestamp   | 1970-01-01T00:00:02Z        | 2000000
          """)
  void debeziumsTimesBecomeIcebergs(String name, String text, String cell) {
    Object value = Objects.requireNonNullElse(Longs.tryParse(text), text);
    Schema schema =
        (value instanceof Long ? SchemaBuilder.int64() : SchemaBuilder.string())
            .name("io.debezium.time." + name)
            .build();
    assertThat(
            ConnectType.of(new org.apache.kafka.connect.data.Field("f", 0, schema), false)
                .cell(value))
        .hasToString(cell);
  }

  private static SchemaBuilder row() {
    return SchemaBuilder.struct().optional().field("id", Schema.INT32_SCHEMA);
  }

  private void send(int partition, String op, Schema schema, Object... cells) {
    Schema source = SchemaBuilder.struct().field("ts_us", Schema.INT64_SCHEMA).build();
    Struct envelope =
        new Struct(
                SchemaBuilder.struct()
                    .field("before", schema)
                    .field("after", schema)
                    .field("source", source)
                    .field("op", Schema.STRING_SCHEMA)
                    .field("ts_us", Schema.INT64_SCHEMA)
                    .build())
            .put("source", new Struct(source).put("ts_us", ++time))
            .put("op", op)
            .put("ts_us", time);
    if (!op.equals("t")) {
      Struct row = new Struct(schema);
      schema.fields().forEach(field -> row.put(field, cells[field.index()]));
      envelope.put(op.equals("d") ? "before" : "after", row);
    }
    add(partition, op.equals("t") ? null : new Struct(KEY).put("id", cells[0]), envelope);
  }

  private void add(int partition, Struct key, Object value) {
    partitions
        .get(partition)
        .add(
            new SinkRecord(
                TOPIC,
                partition,
                key == null ? null : KEY,
                key,
                null,
                value,
                partitions.get(partition).size()));
  }

  private void restart() {
    if (reader != null) {
      reader.close();
    }
    Patience patience =
        new Patience(() -> Instant.now().plus(waited), pause -> {}, Duration.ofSeconds(5));
    reader =
        new StockReader(
            new TableWriter.Context(
                name -> table.store(Long.MAX_VALUE), Duration.ofHours(1), cache, patience),
            new StockReader.Context(
                table::settings,
                defaults,
                trustsGaps,
                setsAside
                    ? (record, error) -> CompletableFuture.runAsync(() -> deadLetters.add(record))
                    : null),
            topic,
            Set.of(0, 1),
            new TableStats(patience.clock()));
    Arrays.fill(positions, 0);
  }

  /** Leaves a range of partition 0's offsets without records. */
  private void remove(int from, int to) {
    Collections.fill(partitions.get(0).subList(from, to), null);
  }

  /** Reads one partition to its end, and commits. */
  private void read(int partition) {
    List<SinkRecord> records = partitions.get(partition);
    do {
      while (positions[partition] < records.size()) {
        SinkRecord record = records.get(positions[partition]++);
        if (record != null) {
          seek(reader.accept(record));
        }
      }
      seek(reader.tick(true));
    } while (positions[partition] < records.size());
  }

  /** As Kafka does, an offset past the end leads to the start. */
  private void seek(Map<Integer, Long> offsets) {
    seeks += offsets.size();
    offsets.forEach((partition, offset) ->
        positions[partition] = offset > partitions.get(partition).size() ? 0 : offset.intValue());
  }
}
