package io.tidewater.sink.stream;

import io.tidewater.format.Envelope;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.batch.BatchReader;
import java.time.Duration;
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
  private static final Duration PAUSE = Duration.ofSeconds(5);

  private final TableWriter.Context context;
  private final String topic;
  private final Duration patience;
  private @Nullable TableWriter writer;
  private long restartOffset = -1;
  private long rewoundTo = -1;
  private long durableOffset = -1;
  private @Nullable Instant failingSince;

  /** Faults other than a {@link ReplicationException} are retried for as long as patience lasts. */
  public TopicReader(TableWriter.Context context, String topic, Duration patience) {
    this.context = context;
    this.topic = topic;
    this.patience = patience;
  }

  /** Returns the offset to read again from, if the records that follow this one are of no use. */
  public OptionalLong accept(byte[] record, long offset, Instant sentAt) {
    Envelope envelope;
    try {
      envelope = BatchReader.envelope(record);
    } catch (IllegalArgumentException e) {
      throw new ReplicationException(
          "topic " + topic,
          "the record at offset " + offset + " cannot be read, because " + e.getMessage(),
          "Give the sink the source's table topics only, and use ByteArrayConverter as"
              + " value.converter of both");
    }
    restartOffset = restartOffset < 0 ? offset : restartOffset;
    try {
      if (writer == null) {
        writer = new TableWriter(context, topic, envelope.table());
        long resume = writer.resumeOffset().orElse(offset);
        // Once only: if Kafka no longer has that offset, the writer will see the hole.
        if (resume < offset && resume != rewoundTo) {
          rewoundTo = resume;
          restartOffset = resume;
          return OptionalLong.of(resume);
        }
      }
      writer.accept(envelope, record, offset, sentAt);
    } catch (RuntimeException e) {
      return restart(e);
    }
    return tick();
  }

  /** Returns the offset to read again from, if any. */
  public OptionalLong tick() {
    if (writer != null) {
      try {
        writer.tick();
      } catch (RuntimeException e) {
        return restart(e);
      }
      if (writer.durableOffset() > durableOffset) {
        durableOffset = writer.durableOffset();
        restartOffset = durableOffset;
        rewoundTo = -1;
        failingSince = null;
      }
    }
    return OptionalLong.empty();
  }

  public boolean isWaiting() {
    return writer != null && writer.isWaiting();
  }

  /** An offset before which no record is needed again, or -1. */
  public long durableOffset() {
    return durableOffset;
  }

  private OptionalLong restart(RuntimeException fault) {
    close();
    if (fault instanceof ReplicationException) {
      throw fault;
    }
    if (fault instanceof Rewind) {
      LOG.info("Reading {} again from its table's progress: {}", topic, fault.getMessage());
    } else {
      Instant now = context.clock().instant();
      failingSince = failingSince == null ? now : failingSince;
      if (!now.isBefore(failingSince.plus(patience))) {
        throw new IllegalStateException(
            "Cannot write the table of topic "
                + topic
                + ": "
                + fault
                + ". Mend that and restart this task; nothing is lost.",
            fault);
      }
      LOG.warn("Will read {} again from its table's progress", topic, fault);
      context.sleeper().accept(PAUSE);
    }
    return OptionalLong.of(restartOffset);
  }

  @Override
  public void close() {
    TableWriter closing = writer;
    writer = null;
    if (closing != null) {
      try {
        closing.close();
      } catch (RuntimeException e) {
        LOG.warn("Cannot close an uncommitted file of {}: {}", topic, e.toString());
      }
    }
  }
}
