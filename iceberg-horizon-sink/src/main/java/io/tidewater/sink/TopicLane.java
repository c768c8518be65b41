package io.tidewater.sink;

import io.tidewater.sink.stream.TopicReader;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries one topic's records from the polling thread to its reader, which runs on a pool. */
final class TopicLane {
  private static final Logger LOG = LoggerFactory.getLogger(TopicLane.class);
  private static final int RECORDS_A_TURN = 16;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Item(byte[] value, long offset, Instant sentAt) {}

  private final TopicReader reader;
  private final Executor pool;
  private final Queue<Item> queue = new ArrayDeque<>();
  private long queuedBytes;
  private boolean running;
  private boolean waiting;
  private boolean closed;
  private long durableOffset = -1;
  private OptionalLong rewind = OptionalLong.empty();
  private @Nullable Throwable failure;

  TopicLane(TopicReader reader, Executor pool) {
    this.reader = reader;
    this.pool = pool;
  }

  synchronized void add(Item item) {
    queue.add(item);
    queuedBytes += item.value.length;
  }

  /**
   * To be called after each poll, once its records are added. Keeps the reader going, throws its
   * failure, and returns the offset that the next poll must start from, if any.
   */
  synchronized OptionalLong service() {
    if (failure != null) {
      throw new ConnectException(failure.getMessage(), failure);
    }
    OptionalLong seek = rewind;
    if (seek.isPresent()) {
      queue.clear();
      queuedBytes = 0;
      rewind = OptionalLong.empty();
    } else if (!running && (waiting || !queue.isEmpty())) {
      running = true;
      pool.execute(this::turn);
    }
    return seek;
  }

  synchronized long queuedBytes() {
    return queuedBytes;
  }

  synchronized long durableOffset() {
    return durableOffset;
  }

  /** Does not wait: a commit that is under way may land, and the fence copes with that. */
  synchronized void close() {
    closed = true;
    queue.clear();
    if (!running) {
      running = true;
      pool.execute(this::turn);
    }
  }

  private void turn() {
    OptionalLong seek = OptionalLong.empty();
    Throwable fault = null;
    try {
      Item item;
      for (int i = 0; i < RECORDS_A_TURN && seek.isEmpty() && (item = next()) != null; i++) {
        seek = reader.accept(item.value, item.offset, item.sentAt);
      }
      if (seek.isEmpty() && !isClosed()) {
        seek = reader.tick();
      }
    } catch (Throwable e) { // An error too must fail the task, and not just end this thread.
      LOG.debug("A table's writer failed", e);
      fault = e;
    }
    if (endTurn(seek, fault)) {
      reader.close();
    }
  }

  /** Returns whether the lane is finished, in which case no other turn will start. */
  private synchronized boolean endTurn(OptionalLong seek, @Nullable Throwable fault) {
    rewind = seek;
    failure = fault;
    waiting = reader.isWaiting();
    durableOffset = reader.durableOffset();
    if (closed || fault != null) {
      return true;
    }
    running = seek.isEmpty() && !queue.isEmpty();
    if (running) {
      pool.execute(this::turn);
    }
    return false;
  }

  private synchronized boolean isClosed() {
    return closed;
  }

  private synchronized @Nullable Item next() {
    Item item = queue.poll();
    queuedBytes -= item == null ? 0 : item.value.length;
    return item;
  }
}
