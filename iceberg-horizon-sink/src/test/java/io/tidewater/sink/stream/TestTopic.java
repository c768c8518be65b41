package io.tidewater.sink.stream;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tidewater.format.Change;
import io.tidewater.format.CopyStart;
import io.tidewater.format.Envelope;
import io.tidewater.format.Mark;
import io.tidewater.format.Position;
import io.tidewater.format.TableShape;
import io.tidewater.format.batch.BatchWriter;
import io.tidewater.format.batch.ChangeBuffer;
import io.tidewater.format.batch.ChangeCodec;
import io.tidewater.sink.commit.TestTable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One table's topic, with a reader that can be made to crash. Its clock moves only when told to.
 */
public final class TestTopic implements AutoCloseable {
  private final List<byte[]> records = new ArrayList<>();
  private final TableWriter.Context context;
  private TopicReader reader;
  private Instant now = Instant.EPOCH;
  private int position;
  private int generation;

  public TestTopic(TestTable table, Path cache) {
    this.context =
        new TableWriter.Context(
            name -> table.store(Long.MAX_VALUE),
            Duration.ofSeconds(10),
            cache,
            new Patience(() -> now, pause -> now = now.plus(pause), Duration.ofMinutes(1)));
    this.reader = new TopicReader(context, "topic");
  }

  /** A whole copy, read at a time. */
  public void copy(TableShape shape, boolean exact, long micros, List<Object[]> rows) {
    generation++;
    add(shape, new CopyStart(exact, true, ""), List.of());
    add(
        shape,
        null,
        Stream.<Change>concat(
                rows.stream().map(row -> new Change.Copied(row.clone(), micros)),
                Stream.of(new Change.CopyEnd()))
            .toList());
  }

  /** A transaction, made at a time that is also its number. */
  public void send(TableShape shape, long micros, Change... changes) {
    add(shape, null, Lists.asList(new Change.Begin("server", micros, micros), changes));
  }

  private void add(TableShape shape, CopyStart start, List<Change> changes) {
    Envelope envelope =
        new Envelope(
            "stream",
            TestTable.NAME,
            new Mark(1, records.size() + 1L),
            new Mark(1, records.size()),
            "g" + generation,
            true,
            true,
            start);
    records.add(
        BatchWriter.whole(
            ChangeBuffer.of(new ChangeCodec(shape), changes), new Position(), envelope));
  }

  /** Takes the records so far, and commits only what must be committed at once. */
  public void consume() {
    while (position < records.size()) {
      position = (int) reader.accept(records.get(position), position++, now).orElse(position);
    }
  }

  /** Takes and commits all records, and lets upkeep commit what it has ready. */
  public void commit() {
    do {
      consume();
      position = (int) reader.flush().orElse(position);
    } while (position < records.size());
  }

  /** Commits, and waits for upkeep to end. */
  public void settle() {
    do {
      commit();
      now = now.plusSeconds(1);
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1));
    } while (reader.isWaiting());
  }

  /** Loses all that was not committed. The next reader gets every record again. */
  public void crash() {
    reader.close();
    reader = new TopicReader(context, "topic");
    position = 0;
  }

  @Override
  public void close() {
    reader.close();
  }
}
