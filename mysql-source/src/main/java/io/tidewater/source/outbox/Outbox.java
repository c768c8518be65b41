package io.tidewater.source.outbox;

import io.tidewater.format.Mark;
import io.tidewater.format.Position;
import io.tidewater.format.TableName;
import io.tidewater.source.journal.Checkpoint;
import io.tidewater.source.journal.CopiedRows;
import io.tidewater.source.journal.History;
import io.tidewater.source.status.Report;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The streams of all tables, and the position that they have reached together. */
public final class Outbox {
  private static final long TOTAL_BYTES = 32 << 20;

  private final Dispatch dispatch;
  private final History history;
  private final Topics topics;
  private final Checkpoint start;
  private final int batchBytes;
  private final Position position;
  private final Map<TableName, TableStream> streams = new HashMap<>();
  private final Set<TableStream> buffering = new LinkedHashSet<>();
  private final List<TableStream> inTransaction = new ArrayList<>();
  private long bufferedBytes;

  /** A batch is sent when its changes, before compression, come to {@code batchBytes}. */
  public Outbox(
      Dispatch dispatch, History history, String topicPrefix, Checkpoint start, int batchBytes) {
    this.dispatch = dispatch;
    this.history = history;
    this.topics = new Topics(topicPrefix, history.published());
    this.start = start;
    this.batchBytes = batchBytes;
    this.position = start.position().copy();
    start
        .tables()
        .forEach(table ->
            streams.put(
                table.name(),
                new TableStream(this, table.name(), table.last(), published(table.name()))));
  }

  public TableStream stream(TableName table) {
    return streams.computeIfAbsent(
        table, name -> new TableStream(this, name, Mark.NONE, published(name)));
  }

  /** The transactions that have ended. The caller adds to it, before {@link #commit}. */
  public Position position() {
    return position;
  }

  /** Ends the transaction in every table that it touched. */
  public void commit() {
    for (TableStream stream : inTransaction) {
      stream.commit();
    }
    inTransaction.clear();
  }

  /** Sends all that is buffered. */
  public void flush() {
    for (TableStream stream : buffering) {
      stream.flush();
    }
    buffering.clear();
    bufferedBytes = 0;
  }

  /** To be called between transactions, with a state that was taken after a flush. */
  public void checkpoint(Checkpoint checkpoint, CopiedRows copied) {
    dispatch.checkpoint(checkpoint, copied);
  }

  /** As {@link #checkpoint}. The report goes out once Kafka has all records so far. */
  public void report(Report report) {
    dispatch.report(report);
  }

  void joined(TableStream stream) {
    inTransaction.add(stream);
  }

  void buffered(TableStream stream, int bytes) {
    buffering.add(stream);
    bufferedBytes += bytes;
    if (bufferedBytes > TOTAL_BYTES) {
      flush();
    }
  }

  History.Published publish(TableName table, History.@Nullable Published last, String generation) {
    History.Published next =
        new History.Published(
            table, last != null ? last.topic() : topics.assign(table), generation);
    history.publish(next);
    return next;
  }

  void send(String topic, byte[] record) {
    dispatch.send(topic, record, position);
  }

  Checkpoint start() {
    return start;
  }

  int batchBytes() {
    return batchBytes;
  }

  /** What was published under another prefix is in topics that this source no longer writes. */
  private History.@Nullable Published published(TableName table) {
    return history
        .published(table)
        .filter(published -> published.topic().startsWith(topics.prefix()))
        .orElse(null);
  }
}
