package io.tidewater.source.outbox;

import io.tidewater.format.Position;
import io.tidewater.source.journal.Checkpoint;
import io.tidewater.source.journal.CopiedRows;
import io.tidewater.source.journal.History;
import io.tidewater.source.status.Report;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The queue between the thread that makes records and the one that Connect polls with. */
public final class Dispatch {
  private static final long QUEUE_BYTES = 16 << 20;

  /**
   * A Kafka record.
   *
   * @param topic null for a heartbeat, which is there to carry its offset
   * @param offset where to resume once this and all earlier records are acknowledged
   * @param receipt to be run once, when Kafka has the record
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Outgoing(
      @Nullable String topic, byte[] value, Map<String, Object> offset, Runnable receipt) {}

  private final History history;
  private final String stream;
  private final Position sent;
  private final Receipts receipts = new Receipts();
  private final Queue<Outgoing> queue = new ArrayDeque<>();
  private long queuedBytes;
  private Map<String, Object> offset;
  private boolean closed;
  // Of the polling thread.
  private @Nullable Report delivered;

  public Dispatch(History history, Checkpoint start) {
    this.history = history;
    this.stream = start.stream();
    this.sent = history.sent(stream);
    this.offset = start.toOffset();
  }

  /** Waits while the queue is full. */
  synchronized void send(String topic, byte[] value, Position position) {
    try {
      while (queuedBytes > QUEUE_BYTES && !closed) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      closed = true;
    }
    if (closed) {
      throw new CancellationException("The source is stopping");
    }
    sent.addAll(position);
    add(new Outgoing(topic, value, offset, receipts.expect()));
  }

  synchronized void checkpoint(Checkpoint checkpoint, CopiedRows copied) {
    offset = copied.addTo(checkpoint.toOffset());
    add(new Outgoing(null, new byte[0], offset, () -> {}));
  }

  void report(Report report) {
    receipts.report(report);
  }

  /**
   * Returns the waiting records until they come to some bytes, once the journal has all that they
   * rely on.
   */
  public List<Outgoing> take(Duration patience, long mostBytes) throws InterruptedException {
    List<Outgoing> taken = new ArrayList<>();
    Position covered;
    synchronized (this) {
      long deadline = System.nanoTime() + patience.toNanos();
      for (long left; queue.isEmpty() && !closed && (left = deadline - System.nanoTime()) > 0; ) {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
      if (closed) {
        return List.of();
      }
      covered = sent.copy();
      for (long left = mostBytes; left > 0 && !queue.isEmpty(); ) {
        Outgoing record = queue.remove();
        taken.add(record);
        left -= record.value.length;
        queuedBytes -= record.value.length;
      }
      notifyAll();
    }
    Report confirmed = receipts.confirmed();
    // The sink drops records that came after a newer run's. A flush throws if there is such a run.
    if (!taken.isEmpty() || (confirmed != null && confirmed.differsFrom(delivered))) {
      history.flush(stream, covered);
    }
    delivered = confirmed;
    return List.copyOf(taken);
  }

  /** As of the last {@link #take}, the newest report whose records Kafka has. */
  public Optional<Report> delivered() {
    return Optional.ofNullable(delivered);
  }

  public synchronized void close() {
    closed = true;
    notifyAll();
  }

  private void add(Outgoing record) {
    queue.add(record);
    queuedBytes += record.value.length;
    notifyAll();
  }
}
