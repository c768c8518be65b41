package io.tidewater.sink.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewater.format.Change;
import io.tidewater.format.Column;
import io.tidewater.format.CopyStart;
import io.tidewater.format.Envelope;
import io.tidewater.format.Mark;
import io.tidewater.format.Position;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import io.tidewater.format.batch.BatchWriter;
import io.tidewater.format.batch.ChangeBuffer;
import io.tidewater.format.batch.ChangeCodec;
import io.tidewater.sink.commit.TestTable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the sink does when the topic or the table is not as it left them. */
class TopicReaderTest {
  private static final TableShape SHAPE =
      new TableShape(
          List.of(new Column(1, "id", ValueType.of(ValueType.Kind.INT), "")), List.of(1), "");

  private final List<byte[]> topic = new ArrayList<>();
  private TestTable table;
  private TableWriter.Context context;
  private TopicReader reader;
  private Instant now = Instant.EPOCH;
  private int position;
  private int sequence;
  private int generation;
  private int loads;

  @BeforeEach
  void copyOneRow(@TempDir Path cache) {
    table = new TestTable(cache, 2);
    context =
        new TableWriter.Context(
            name -> {
              loads++;
              return table.store(Long.MAX_VALUE);
            },
            Duration.ofSeconds(10),
            cache,
            new Patience(() -> now, pause -> now = now.plus(pause), Duration.ofMinutes(1)));
    restartAt(0);
    copy(false, 1);
    read();
  }

  @AfterEach
  void close() {
    reader.close();
  }

  @Test
  void commitsOnTheTimerAndNotWhileIdle() {
    insert(2);
    consume();
    assertThat(table.rows()).containsExactly("[1]");

    read();
    assertThat(table.rows()).containsExactlyInAnyOrder("[1]", "[2]");
    long snapshot = table.load().currentSnapshot().snapshotId();
    read();
    assertThat(reader.isWaiting()).isFalse();
    assertThat(table.load().currentSnapshot().snapshotId()).isEqualTo(snapshot);
    assertThat(loads).isOne();
  }

  @Test
  void aCommitIsCountedOnceAndSaysHowFarTheTableHasCome() {
    now = Instant.parse("2030-01-02T03:04:05Z");
    long micros = now.toEpochMilli() * 1000;
    send(
        null,
        new Change.Begin("server", 1, micros - 7_000_000),
        new Change.Insert(new Object[] {2}),
        new Change.Insert(new Object[] {4}),
        new Change.Begin("server", 2, micros - 1),
        new Change.Update(new Object[] {2}, new Object[] {3}),
        new Change.Delete(new Object[] {1}));
    topic.add(topic.get(topic.size() - 1));
    consume();
    assertThat(reader.stats().lag()).hasSeconds(7);
    assertThat(reader.stats().commits().changes()).hasToString("1 rows copied");

    read();
    assertThat(reader.stats().lag()).isZero();
    assertThat(reader.stats().commits().lastLag()).hasSeconds(27);
    assertThat(reader.stats().commits().changes())
        .hasToString("1 rows copied, 2 rows inserted, 1 rows updated, 1 rows deleted");
    assertThat(table.load().properties())
        .containsEntry("tidewater.state", "streaming")
        .containsEntry("tidewater.source-time", "2030-01-02T03:04:04.999999Z");
  }

  @Test
  void aLostReplyCountsAsOneFailureAndOneCommit() {
    long before = reader.stats().commits().count();
    insert(2);
    table.afterNextCommit(() -> {
      throw new IllegalStateException("The reply was lost");
    });
    read();

    assertThat(reader.stats().failures()).isOne();
    assertThat(reader.stats().commits().count()).isEqualTo(before + 1);
    assertThat(reader.stats().commits().changes().of(Tally.Kind.ROWS_INSERTED)).isOne();
  }

  @Test
  void theLagOfAStoppedTableGrows() {
    sequence++;
    insert(2);
    assertThatThrownBy(this::read).hasMessageContaining("records are missing");
    Duration lag = reader.stats().lag();

    now = now.plusSeconds(100);
    assertThat(lag).isPositive();
    assertThat(reader.stats().lag()).isEqualTo(lag.plusSeconds(100));
  }

  @Test
  void aTableLagsUntilItsNewCopyIsWhole() {
    generation++;
    send(new CopyStart(false, true, ""));
    read();
    assertThat(reader.stats().phase()).isEqualTo("recopying");
    assertThat(reader.stats().lag()).hasSeconds(80);

    send(null, new Change.CopyEnd());
    consume();
    assertThat(reader.stats().phase()).isEqualTo("streaming");
    assertThat(reader.stats().lag()).isZero();
  }

  @Test
  void nothingIsCommittedWithoutAFileThatCouldNotBeUploaded() {
    insert(2);
    table.failNextUpload();
    assertThatThrownBy(this::read)
        .hasMessageContainingAll("db.t", "The upload failed", "retry.timeout.ms");
    assertThat(table.rows()).containsExactly("[1]");

    restartAt(0);
    read();
    assertThat(table.rows()).containsExactlyInAnyOrder("[1]", "[2]");
  }

  @Test
  void garbageIsPassedOverIfTheStreamGoesOnWithoutAGap() {
    topic.add(new byte[] {1, 2, 3});
    insert(2);
    read();
    assertThat(table.rows()).containsExactlyInAnyOrder("[1]", "[2]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRecordCutShortStopsTheTableUntilACopyFollows(boolean last) {
    insert(2);
    insert(3);
    topic.add(Arrays.copyOf(topic.get(3), topic.remove(3).length - 20));
    if (!last) {
      insert(4);
    }
    assertThatThrownBy(this::read)
        .hasMessageContainingAll("offset 3", "cut short", "recopy.tables");
    assertThat(table.rows()).containsExactlyInAnyOrder("[1]", "[2]");

    copy(true, 5);
    restartAt(0);
    read();
    assertThat(table.rows()).containsExactly("[5]");
  }

  @Test
  void aTopicThatStartsOverWithoutAGapIsFollowed() {
    topic.clear();
    position = 0;
    insert(2);
    read();
    assertThat(table.rows()).containsExactlyInAnyOrder("[1]", "[2]");
    assertThat(reader.durableOffset()).isOne();
  }

  @Test
  void aFileThatFailedToUploadIsUploadedAgain() {
    table.retryStorage();
    restartAt(0);
    insert(2);
    table.failNextUpload();
    read();

    assertThat(table.uploadWillFail()).isFalse();
    assertThat(table.rows()).containsExactlyInAnyOrder("[1]", "[2]");
  }

  @Test
  void readersSeeTheOldTableUntilARecopyIsWhole() {
    generation++;
    send(new CopyStart(false, false, ""));
    send(null, new Change.Copied(new Object[] {5}, 0));
    read();
    assertThat(table.rows()).containsExactly("[1]");

    send(null, new Change.CopyEnd());
    read();
    assertThat(table.rows()).containsExactly("[5]");
  }

  @Test
  void aHoleStopsTheTableUntilACopyFollows() {
    sequence++;
    insert(3);
    assertThatThrownBy(this::read)
        .hasMessageContainingAll("db.t", "records are missing", "recopy.tables");
    assertThat(table.rows()).containsExactly("[1]");

    copy(true, 4);
    restartAt(0);
    read();
    assertThat(table.rows()).containsExactly("[4]");
  }

  @Test
  void aReminderShowsRecordsThatExpiredAndOtherwiseCommitsNothing() {
    long snapshot = table.load().currentSnapshot().snapshotId();
    remind();
    read();
    assertThat(table.load().currentSnapshot().snapshotId()).isEqualTo(snapshot);

    sequence++;
    remind();
    assertThatThrownBy(this::read).hasMessageContaining("records are missing");
  }

  @ParameterizedTest
  @CsvSource({"false, false", "true, false", "false, true"})
  void aRolledBackTableIsBroughtForwardFromKafka(
      boolean toOthersSnapshot, boolean othersCommitAfter) {
    if (toOthersSnapshot) {
      table.load().newAppend().commit();
    }
    long before = table.load().currentSnapshot().snapshotId();
    insert(2);
    read();
    table.load().manageSnapshots().rollbackTo(before).commit();
    if (othersCommitAfter) {
      table.load().newAppend().commit();
    }
    insert(3);
    read();

    assertThat(table.rows()).containsExactlyInAnyOrder("[1]", "[2]", "[3]");
  }

  @Test
  void aRunningWriterRestoresProgressThatVanished() {
    loseProgress();
    insert(2);
    read();

    assertThat(table.rows()).containsExactlyInAnyOrder("[1]", "[2]");
    assertThat(table.load().properties()).containsKey("tidewater.progress");
  }

  @Test
  void aStaleWriterIsFencedByAnAncestorOnceThePropertyIsGone() {
    insert(2);
    consume();
    TopicReader stale = reader;
    send(null, new Change.Begin("server", 9, 0), new Change.Delete(new Object[] {2}));
    restartAt(0);
    read();
    loseProgress();

    try (stale) {
      assertThat(stale.tick()).as("the offset to read again from").isPresent();
    }
    assertThat(table.rows()).containsExactly("[1]");
  }

  @Test
  void aReplyThatShowsALaterWritersCommitIsNotBuiltOn() {
    TopicReader stale = reader;
    insert(2);
    consume();
    insert(3);
    send(null, new Change.Begin("server", 9, 0), new Change.Delete(new Object[] {3}));
    table.afterNextCommit(() -> {
      restartAt(0);
      read();
    });

    try (stale) {
      if (stale.flush().isEmpty() && stale.accept(topic.get(3), 3, now).isEmpty()) {
        stale.flush();
      }
    }
    assertThat(table.rows()).containsExactlyInAnyOrder("[1]", "[2]");
  }

  @Test
  void rowsWithoutProgressAreReplacedOnlyOnRequest() {
    loseProgress();
    copy(false, 2);
    restartAt(0);
    assertThatThrownBy(this::read)
        .hasMessageContainingAll("has rows, but no progress", "recopy.tables");
    assertThat(table.rows()).containsExactly("[1]");

    copy(true, 3);
    restartAt(0);
    read();
    assertThat(table.rows()).containsExactly("[3]");
  }

  @Test
  void aColumnChangedInIcebergStopsTheTableUntilACopyFollows() {
    table.load().updateSchema().updateColumn("id", Types.LongType.get()).commit();
    insert(2);
    assertThatThrownBy(this::read).hasMessageContaining("no column id of type int");

    copy(true, 3);
    restartAt(0);
    read();
    assertThat(table.rows()).containsExactly("[3]");
  }

  @Test
  void aDroppedIcebergTableIsNotStartedAgainFromItsLastChanges() {
    table.catalog().dropTable(TestTable.IDENTIFIER, false);
    insert(2);

    assertThatThrownBy(this::read).hasMessageContaining("the Iceberg table was dropped");
    assertThat(table.catalog().tableExists(TestTable.IDENTIFIER)).isFalse();
  }

  private void remind() {
    Mark last = new Mark(1, sequence);
    Envelope envelope =
        new Envelope("stream", TestTable.NAME, last, last, "g" + generation, true, true, null);
    topic.addAll(
        BatchWriter.write(
            new ChangeBuffer(new ChangeCodec(TableShape.EMPTY)),
            new Position(),
            (index, end) -> envelope));
  }

  private void loseProgress() {
    Table loaded = table.load();
    loaded.newAppend().commit();
    loaded.updateProperties().remove("tidewater.progress").commit();
  }

  private void copy(boolean requested, int id) {
    generation++;
    send(new CopyStart(false, requested, ""));
    send(null, new Change.Copied(new Object[] {id}, 0), new Change.CopyEnd());
  }

  private void insert(int id) {
    send(null, new Change.Begin("server", id, 0), new Change.Insert(new Object[] {id}));
  }

  private void send(CopyStart start, Change... changes) {
    ChangeBuffer buffer = new ChangeBuffer(new ChangeCodec(SHAPE));
    Arrays.stream(changes).forEach(buffer::add);
    Envelope envelope =
        new Envelope(
            "stream",
            TestTable.NAME,
            new Mark(1, sequence + 1),
            new Mark(1, sequence++),
            "g" + generation,
            true,
            true,
            start);
    topic.addAll(BatchWriter.write(buffer, new Position(), (index, last) -> envelope));
  }

  private void restartAt(int offset) {
    reader = new TopicReader(context, "topic");
    position = offset;
  }

  private void consume() {
    while (position < topic.size()) {
      position = (int) reader.accept(topic.get(position), position++, now).orElse(position);
    }
  }

  /** Reads to the end, and lets all timers run out. */
  private void read() {
    for (int round = 0; round < 4; round++) {
      consume();
      now = now.plusSeconds(20);
      position = (int) reader.tick().orElse(position);
    }
  }
}
