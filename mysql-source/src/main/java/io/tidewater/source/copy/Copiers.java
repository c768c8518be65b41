package io.tidewater.source.copy;

import com.google.common.collect.Comparators;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * The threads that copies read on, and the limits on what they hold at once and read in a second.
 */
public final class Copiers {
  private final Database database;
  private final Executor executor;
  private final int chunkRows;
  private final int rowsASecond;
  private int free;
  // When the rows read so far will have been paid for.
  private Instant paidUp = Instant.MIN;

  /** The executor should wake the stream's thread after each job. */
  public Copiers(
      Database database, Executor executor, int threads, int chunkRows, int rowsASecond) {
    this.rowsASecond = rowsASecond;
    this.database = database;
    this.executor = executor;
    this.chunkRows = Math.max(1, Math.min(chunkRows, rowsASecond / threads));
    this.free = threads;
  }

  public boolean hasRoom() {
    return free > 0;
  }

  /** Whether the rate allows another read. */
  boolean mayRead(Instant now) {
    return !now.isBefore(paidUp);
  }

  /**
   * Counts rows against the rate. Up to a second of it can be saved, which covers the reads' own
   * time.
   */
  void read(int rows, Instant now) {
    paidUp =
        Comparators.max(paidUp, now.minusSeconds(1)).plusNanos(rows * 1_000_000_000L / rowsASecond);
  }

  Database database() {
    return database;
  }

  int chunkRows() {
    return chunkRows;
  }

  public void reserve() {
    free--;
  }

  public void release() {
    free++;
  }

  public <T> CompletableFuture<T> start(Supplier<T> job) {
    return CompletableFuture.supplyAsync(job, executor);
  }
}
