package io.tidewater.sink.files;

import static java.util.Objects.requireNonNull;

import io.tidewater.format.Change;
import io.tidewater.format.Jobs;
import io.tidewater.sink.index.RowRef;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Numbers rows as they come, and writes them in chunks on other threads. While the rows come faster
 * than one thread writes, several files are open.
 */
public final class RowFiles implements AutoCloseable {
  private static final int CELL_BYTES = 24;
  // The one thread that decodes cannot feed more.
  private static final int MAX_STRIPES = 3;
  // A burst of a few chunks is not worth another file.
  private static final int CHUNKS_A_STRIPE = 16;

  private static final class Stripe {
    final RowWriter writer;
    CompletableFuture<?> job = CompletableFuture.completedFuture(null);
    volatile long heapBytes;

    Stripe(RowWriter writer) {
      this.writer = writer;
    }
  }

  /** Rows from a number on, which lie next to each other in one file. */
  private record Chunk(long firstRow, CompletableFuture<Long> firstRef) {}

  private final Supplier<RowWriter> writers;
  private final Threads threads;
  private final List<Stripe> stripes = new ArrayList<>();
  private final Queue<Chunk> underWay = new ArrayDeque<>();
  // Where numbers and references stop rising together.
  private final LongArrayList spanRows = new LongArrayList();
  private final LongArrayList spanRefs = new LongArrayList();
  private final NavigableMap<Long, Long> rowsByRef = new TreeMap<>();
  private List<StoredRow> waiting = new ArrayList<>();
  private @Nullable Target target;
  private long waitingBytes;
  private long count;
  private int chunks;

  public RowFiles(Supplier<Table> table, AtomicInteger fileNumbers, Threads threads) {
    this.writers = () -> new RowWriter(table, fileNumbers);
    this.threads = threads;
  }

  /** Returns the row's number. */
  @SuppressWarnings("ReferenceEquality") // Once a row: a target is replaced only when it changes.
  public long add(Target rowTarget, StoredRow row) {
    if (rowTarget != target || waitingBytes >= threads.chunkBytes()) {
      handOver();
      target = rowTarget;
    }
    waiting.add(row);
    waitingBytes += Change.payloadBytes(row.cells()) + (long) CELL_BYTES * row.cells().length;
    return count++;
  }

  /** The number that the next row will get. */
  public long count() {
    return count;
  }

  /** An estimate of what {@link #endFiles} would free. */
  public long heapBytes() {
    return waitingBytes + stripes.stream().mapToLong(stripe -> stripe.heapBytes).sum();
  }

  /** Ends the open files and returns all that were written. A failure is thrown again each time. */
  public List<TableFile> endFiles() {
    handOver();
    while (!underWay.isEmpty()) {
      settle();
    }
    threads.forEach(stripes, stripe -> stripe.writer.endFile());
    stripes.forEach(stripe -> stripe.heapBytes = 0);
    chunks = 0;
    return stripes.stream().flatMap(stripe -> stripe.writer.files().stream()).toList();
  }

  /** The {@link RowRef} of a numbered row, after {@link #endFiles}. */
  public long ref(long row) {
    int found = Arrays.binarySearch(spanRows.elements(), 0, spanRows.size(), row);
    int span = found >= 0 ? found : -found - 2;
    return spanRefs.getLong(span) + row - spanRows.getLong(span);
  }

  /** The inverse of {@link #ref}. */
  public long row(long ref) {
    Map.Entry<Long, Long> span = requireNonNull(rowsByRef.floorEntry(ref));
    return span.getValue() + ref - span.getKey();
  }

  private void handOver() {
    if (waiting.isEmpty()) {
      return;
    }
    List<StoredRow> rows = waiting;
    Target rowTarget = requireNonNull(target);
    Stripe stripe = freeStripe();
    CompletableFuture<Long> job =
        CompletableFuture.supplyAsync(
            () -> {
              long first = stripe.writer.write(rowTarget, rows);
              stripe.heapBytes = stripe.writer.checkSize();
              return first;
            },
            threads.executor());
    stripe.job = job;
    underWay.add(new Chunk(count - rows.size(), job));
    waiting = new ArrayList<>();
    waitingBytes = 0;
    chunks++;
  }

  private Stripe freeStripe() {
    while (true) {
      while (!underWay.isEmpty() && underWay.element().firstRef.isDone()) {
        settle();
      }
      for (Stripe stripe : stripes) {
        if (stripe.job.isDone() && !stripe.job.isCompletedExceptionally()) {
          return stripe;
        }
      }

      if (stripes.size() < Math.min(MAX_STRIPES, threads.width())
          && chunks >= CHUNKS_A_STRIPE * stripes.size()) {
        stripes.add(new Stripe(writers.get()));
      } else {
        settle();
      }
    }
  }

  /** Waits for the oldest chunk. One that has failed stays first in the queue. */
  private void settle() {
    Chunk chunk = underWay.element();
    long firstRef = Jobs.await(chunk.firstRef);
    underWay.remove();
    if (spanRows.isEmpty() || ref(chunk.firstRow) != firstRef) {
      spanRows.add(chunk.firstRow);
      spanRefs.add(firstRef);
      rowsByRef.put(firstRef, chunk.firstRow);
    }
  }

  /** Waits for the threads, and leaves the open files unfinished. */
  @Override
  public void close() {
    stripes.forEach(stripe -> stripe.job.handle((result, failure) -> stripe).join());
  }
}
