package io.tidewater.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewater.format.Change;
import io.tidewater.format.Column;
import io.tidewater.format.CopyStart;
import io.tidewater.format.Envelope;
import io.tidewater.format.Invalid;
import io.tidewater.format.Mark;
import io.tidewater.format.Position;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import io.tidewater.format.batch.BatchWriter;
import io.tidewater.format.batch.ChangeBuffer;
import io.tidewater.format.batch.ChangeCodec;
import io.tidewater.sink.records.OwnReader;
import io.tidewater.sink.stream.Patience;
import io.tidewater.sink.stream.TableStats;
import io.tidewater.sink.stream.TableWriter;
import io.tidewater.source.rows.Envelopes;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The debezium format from the source's side to the sink's, through a producer that repeats itself.
 */
class EnvelopesTest {
  private static final TableShape SHAPE =
      new TableShape(
          List.of(
              new Column(1, "id", ValueType.of(ValueType.Kind.INT), ""),
              new Column(2, "ratio", ValueType.of(ValueType.Kind.DOUBLE), "")),
          List.of(1),
          "");

  private final Envelopes source = new Envelopes(new Envelopes.Options("p", true, 1 << 20));
  private final List<Envelopes.Message> topic = new ArrayList<>();
  private final MapTable table = new MapTable(new Random(1), committed -> {});
  private Instant now = Instant.EPOCH;
  private int sequence;
  @TempDir Path cache;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void repeatedStretchesOfRecordsCountOnce(int seed) {
    sendAll();
    Random random = new Random(seed);
    for (int repeats = 0; repeats < 4; repeats++) {
      int end = 1 + random.nextInt(topic.size());
      topic.addAll(end, List.copyOf(topic.subList(random.nextInt(end), end)));
    }
    read();
    assertThat(table.rows()).containsExactly("[3, -0.0]", "[4, Invalid[text=x]]", "[5, 0.5]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRowThatIsLostOrChangedStopsTheTableUntilACopyFollows(boolean lost) {
    sendAll();
    if (lost) {
      topic.remove(1);
    } else {
      topic.get(1).value().getStruct("after").put("ratio", 9.0);
    }
    assertThatThrownBy(this::read).hasMessageContaining("recopy.tables");
    assertThat(table.rows()).isEmpty();

    send(new CopyStart(false, true, ""));
    send(null, new Change.Copied(new Object[] {7, 7.0}, 0), new Change.CopyEnd());
    read();
    assertThat(table.rows()).containsExactly("[7, 7.0]");
  }

  private void sendAll() {
    send(new CopyStart(false, false, ""));
    send(
        null,
        new Change.Copied(new Object[] {1, 1.0}, 0),
        new Change.Copied(new Object[] {2, 2.0}, 0),
        new Change.CopyEnd());
    send(
        null,
        new Change.Begin("server", 1, 0),
        new Change.Update(new Object[] {1, 1.0}, new Object[] {3, -0.0}),
        new Change.Delete(new Object[] {2, 2.0}));
    send(
        null,
        new Change.Begin("server", 2, 0),
        new Change.Insert(new Object[] {4, new Invalid("x")}),
        new Change.Insert(new Object[] {5, 0.5}));
  }

  private void send(CopyStart start, Change... changes) {
    Envelope envelope =
        new Envelope(
            "stream",
            new TableName("db", "t"),
            new Mark(1, sequence + 1),
            new Mark(1, sequence++),
            "g",
            true,
            true,
            start);
    topic.addAll(
        source.expand(
            BatchWriter.whole(
                ChangeBuffer.of(new ChangeCodec(SHAPE), List.of(changes)),
                new Position(),
                envelope)));
  }

  private void read() {
    table.heal();
    Patience patience = new Patience(() -> now, pause -> {}, Duration.ofMinutes(1));
    try (OwnReader sink =
        new OwnReader(
            new TableWriter.Context(
                name -> table.open(false), Duration.ofSeconds(1), cache, patience),
            "topic",
            new TableStats(patience.clock()))) {
      for (int offset = 0; offset < topic.size(); ) {
        SinkRecord record =
            new SinkRecord(
                "topic", 0, null, topic.get(offset).key(), null, topic.get(offset).value(), offset);
        topic.get(offset).headers().forEach(record.headers()::addString);
        offset = sink.accept(record).getOrDefault(0, offset + 1L).intValue();
      }
      now = now.plusSeconds(60);
      sink.tick(true);
    }
  }
}
