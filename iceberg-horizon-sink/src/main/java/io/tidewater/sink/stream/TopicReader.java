package io.tidewater.sink.stream;

import io.tidewater.format.Envelope;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.batch.BatchReader;
import io.tidewater.format.batch.Unreadable;
import java.time.Instant;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a writer going on one topic. It finds the table in the first record, and after a fault
 * starts a new writer from the table's progress.
 */
public final class TopicReader implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TopicReader.class);

  private final TableWriter.Context context;
  private final String topic;
  private final TableStats stats;
  private @Nullable TableWriter writer;
  private @Nullable Hole unreadable;
  private final Restarts restarts;
  private long restartOffset = -1;
  private long rewoundTo = -1;
  private long durableOffset = -1;

  /** Faults other than a {@link ReplicationException} are retried for as long as patience lasts. */
  public TopicReader(TableWriter.Context context, String topic) {
    this(context, topic, new TableStats(context.patience().clock()));
  }

  public TopicReader(TableWriter.Context context, String topic, TableStats stats) {
    this.context = context;
    this.topic = topic;
    this.stats = stats;
    this.restarts = new Restarts(context.patience(), topic);
  }

  public TableStats stats() {
    return stats;
  }

  /** Returns the offset to read again from, if the records that follow this one are of no use. */
  public OptionalLong accept(byte[] record, long offset, Instant sentAt) {
    // An offset below that one is of a topic that was made anew.
    restartOffset = restartOffset < 0 ? offset : Math.min(offset, restartOffset);
    stats.waitsSince(sentAt);
    Envelope envelope;
    try {
      envelope = BatchReader.envelope(record);
    } catch (Unreadable e) {
      passOver(e, offset, sentAt);
      return OptionalLong.empty();
    }
    try {
      if (writer == null) {
        writer = new TableWriter(context, topic, envelope.table(), stats);
        long resume = writer.resumeOffset().orElse(offset);
        // Once only: if Kafka no longer has that offset, the writer will see the hole.
        if (resume < offset && resume != rewoundTo) {
          rewoundTo = resume;
          restartOffset = resume;
          return OptionalLong.of(resume);
        }
      }
      if (writer.accept(envelope, record, offset, sentAt)) {
        unreadable = null;
      } else if (unreadable != null) {
        unreadable.skipped(sentAt, now());
      }
    } catch (RuntimeException e) {
      return restart(e);
    }
    noteProgress();
    return OptionalLong.empty();
  }

  /** Commits if that is due. Returns the offset to read again from, if any. */
  public OptionalLong tick() {
    return tick(false);
  }

  /** As {@link #tick}, but without waiting for the timer. */
  public OptionalLong flush() {
    return tick(true);
  }

  private OptionalLong tick(boolean flush) {
    try {
      if (writer != null && (flush || unreadable != null)) {
        writer.flush();
      }
      if (unreadable != null) {
        unreadable.check(now());
      }
      if (writer != null) {
        writer.tick();
      }
    } catch (RuntimeException e) {
      return restart(e);
    }
    noteProgress();
    return OptionalLong.empty();
  }

  public boolean isWaiting() {
    return unreadable != null || (writer != null && writer.isWaiting());
  }

  /** An offset before which no record is needed again, or -1. */
  public long durableOffset() {
    return durableOffset;
  }

  /** The next record of the stream shows whether this one was part of it. */
  private void passOver(Unreadable fault, long offset, Instant sentAt) {
    String cause =
        "the record at offset " + offset + " cannot be read, because " + fault.getMessage();
    if (fault.isNewer()) {
      flush();
      throw new Halt("topic " + topic, cause, "Upgrade the sink; nothing is lost");
    }
    if (unreadable == null) {
      LOG.warn("Will stop unless {} goes on without a gap: {}", topic, cause);
      unreadable =
          new Hole(
              new ReplicationException(
                  "topic " + topic,
                  cause,
                  "Let only the source write to this topic, with the value.converter that the sink"
                      + " has. Then "
                      + TableWriter.RECOPY),
              now());
    }
    unreadable.skipped(sentAt, now());
  }

  private void noteProgress() {
    if (unreadable == null && writer != null && writer.isCaughtUp()) {
      stats.caughtUp();
    }
    long reached = writer == null ? -1 : writer.durableOffset();
    if (reached >= 0 && reached != durableOffset) {
      durableOffset = reached;
      restartOffset = reached;
      rewoundTo = -1;
      restarts.progressed();
    }
  }

  private OptionalLong restart(RuntimeException fault) {
    close();
    unreadable = null;
    restarts.after(fault);
    return OptionalLong.of(restartOffset);
  }

  private Instant now() {
    return context.patience().clock().instant();
  }

  @Override
  public void close() {
    if (writer != null) {
      writer.close();
      writer = null;
    }
  }
}
