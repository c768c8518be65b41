package io.tidewater.sink;

import com.google.common.collect.Maps;
import io.tidewater.sink.records.RecordReader;
import io.tidewater.sink.records.Records;
import io.tidewater.sink.stream.TableStats;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries one topic's records from the polling thread to its reader, which runs on a pool. */
final class TopicLane {
  private static final Logger LOG = LoggerFactory.getLogger(TopicLane.class);
  // A turn takes all that waited for it, so a table that waits long for a thread still keeps up.
  // This limit is for the timer's sake.
  private static final Duration LONGEST_TURN = Duration.ofMillis(250);

  private record Item(SinkRecord record, long bytes) {}

  private final Function<SinkRecord, RecordReader> readers;
  private final TableStats stats;
  private final Executor pool;
  private final CountDownLatch closed;
  private final Queue<Item> queue = new ArrayDeque<>();
  private final Map<Integer, Long> firstOffsets = new HashMap<>();
  // Of whichever thread has the turn.
  private @Nullable RecordReader reader;
  private long queuedBytes;
  private boolean running;
  private boolean waiting;
  private boolean finishing;
  private Map<Integer, Long> durableOffsets = Map.of();
  private Map<Integer, Long> rewind = Map.of();
  private @Nullable Throwable failure;

  /** The first record decides the kind of reader. The latch is opened when the lane closes. */
  TopicLane(
      Function<SinkRecord, RecordReader> readers,
      TableStats stats,
      Executor pool,
      CountDownLatch closed) {
    this.readers = readers;
    this.stats = stats;
    this.pool = pool;
    this.closed = closed;
  }

  synchronized void add(SinkRecord record) {
    if (failure == null) {
      Item item = new Item(record, Records.bytes(record));
      queue.add(item);
      queuedBytes += item.bytes;
      firstOffsets.merge(record.originalKafkaPartition(), record.originalKafkaOffset(), Math::min);
    }
  }

  /**
   * To be called after each poll, once its records are added. Keeps the reader going, and returns
   * by partition any offsets that the next poll must start from.
   */
  synchronized Map<Integer, Long> service() {
    if (rewind.isEmpty()) {
      if (failure == null && (waiting || !queue.isEmpty())) {
        startTurn();
      }
      return Map.of();
    }
    Map<Integer, Long> seeks = new HashMap<>(rewind);
    queue.forEach(item ->
        seeks.putIfAbsent(item.record.originalKafkaPartition(), item.record.originalKafkaOffset()));
    clear();
    rewind = Map.of();
    return Map.copyOf(seeks);
  }

  /** Stops waiting for the timer, and returns whether all that can be committed has been. */
  synchronized boolean finish() {
    finishing = true;
    return failure != null || (!running && !waiting && queue.isEmpty());
  }

  /** What ended the lane, if anything has. */
  synchronized Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }

  TableStats stats() {
    return stats;
  }

  /** The age of the oldest change that has reached the lane and not the table. */
  synchronized Duration lag() {
    Item first = queue.peek();
    return first == null ? stats.lag() : stats.lagWith(Records.sentAt(first.record));
  }

  synchronized long queuedBytes() {
    return queuedBytes;
  }

  synchronized Map<Integer, Long> durableOffsets() {
    return durableOffsets;
  }

  /**
   * For each partition that it has had records of, an offset from which another lane would miss
   * none.
   */
  synchronized Map<Integer, Long> restartOffsets() {
    return Map.copyOf(Maps.transformEntries(firstOffsets, durableOffsets::getOrDefault));
  }

  /** Does not wait: a commit that is under way may land, and the fence copes with that. */
  synchronized void close() {
    closed.countDown();
    clear();
    startTurn();
  }

  private void startTurn() {
    if (!running) {
      running = true;
      pool.execute(this::turn);
    }
  }

  private void turn() {
    Map<Integer, Long> seeks = Map.of();
    Throwable fault = null;
    try {
      long end = System.nanoTime() + LONGEST_TURN.toNanos();
      for (SinkRecord record;
          seeks.isEmpty() && System.nanoTime() - end < 0 && (record = next()) != null; ) {
        reader = reader == null && !Records.isBlank(record) ? readers.apply(record) : reader;
        seeks = reader == null ? seeks : reader.accept(record);
      }
      if (seeks.isEmpty() && reader != null && !isClosed()) {
        seeks = reader.tick(isAtItsEnd());
      }
    } catch (Throwable e) {
      // An error too must fail the task, and not just end this thread.
      LOG.debug("A table's writer failed", e);
      stats.stopped();
      fault = e;
    }
    if (endTurn(seeks, fault) && reader != null) {
      reader.close();
    }
  }

  /** Returns whether the lane is finished, in which case no other turn will start. */
  private synchronized boolean endTurn(Map<Integer, Long> seeks, @Nullable Throwable fault) {
    rewind = seeks;
    failure = fault;
    if (reader != null) {
      waiting = reader.isWaiting();
      durableOffsets = reader.durableOffsets();
    }
    if (isClosed() || fault != null) {
      clear();
      return true;
    }
    running = false;
    if (seeks.isEmpty() && !queue.isEmpty()) {
      startTurn();
    }
    return false;
  }

  private void clear() {
    queue.clear();
    queuedBytes = 0;
  }

  private boolean isClosed() {
    return closed.getCount() == 0;
  }

  private synchronized boolean isAtItsEnd() {
    return finishing && queue.isEmpty();
  }

  private synchronized @Nullable SinkRecord next() {
    Item item = queue.poll();
    if (item == null) {
      return null;
    }
    queuedBytes -= item.bytes;
    return item.record;
  }
}
