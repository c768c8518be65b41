package io.tidewater.cli.read;

import io.tidewater.format.Batch;
import io.tidewater.format.Envelope;
import io.tidewater.format.batch.BatchReader;
import io.tidewater.format.batch.Unreadable;
import io.tidewater.sink.stream.Progress;
import io.tidewater.sink.stream.Sequencer;
import java.time.Instant;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The batches in a table's topic that came after one of its commits. */
public final class Backlog {
  /** Takes batches, and returns whether it wants more. */
  public interface Visitor {
    boolean visit(Envelope envelope, Batch batch, Instant sentAt);
  }

  private final Visitor visitor;
  private BatchReader reader = new BatchReader();
  private final Sequencer sequencer;
  private boolean whole = true;

  private Backlog(Progress since, Visitor visitor) {

    this.visitor = visitor;
    this.sequencer = new Sequencer(since);
  }

  /** Reads to the topic's end. Returns false if records were missing or unreadable on the way. */
  public static boolean read(KafkaTopics topics, Progress since, Visitor visitor) {
    Backlog backlog = new Backlog(since, visitor);
    long end = topics.end(since.topic());
    topics.read(since.topic(), since.offset(), end, backlog::take);
    return backlog.whole && end >= since.offset();
  }

  private boolean take(ConsumerRecord<byte[], byte[]> record) {
    byte[] value = KafkaTopics.content(record).orElse(null);
    if (value == null) {
      return true;
    }
    try {
      Envelope envelope = BatchReader.envelope(value);
      Sequencer.Verdict verdict = sequencer.judge(envelope);
      if (verdict == Sequencer.Verdict.REPEAT) {
        return true;
      }
      whole &= verdict == Sequencer.Verdict.NEXT;
      reader = envelope.opens() ? new BatchReader() : reader;
      Batch batch = read(value);
      return batch == null
          || visitor.visit(envelope, batch, Instant.ofEpochMilli(record.timestamp()));
    } catch (Unreadable e) {
      return true; // If it was part of the stream, the next record shows the gap.
    }
  }

  private @Nullable Batch read(byte[] value) {
    try {
      return reader.read(value);
    } catch (Unreadable e) {
      whole = false;
      return null;
    }
  }
}
