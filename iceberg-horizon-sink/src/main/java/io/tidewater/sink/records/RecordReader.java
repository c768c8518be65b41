package io.tidewater.sink.records;

import java.util.Map;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * Keeps a writer going on one topic. Each step returns, by partition, the offsets to read again
 * from, if the records that follow are of no use.
 */
public interface RecordReader extends AutoCloseable {
  Map<Integer, Long> accept(SinkRecord record);

  /** Commits if that is due, or with {@code flush} at once. */
  Map<Integer, Long> tick(boolean flush);

  /** Whether {@link #tick} may have something to do. */
  boolean isWaiting();

  /** By partition, an offset before which no record is needed again. */
  Map<Integer, Long> durableOffsets();

  @Override
  void close();
}
