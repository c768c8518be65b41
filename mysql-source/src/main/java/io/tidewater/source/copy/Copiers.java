package io.tidewater.source.copy;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** The threads that copies read on, and the limit on what they hold at once. */
public final class Copiers {
  private final Database database;
  private final Executor executor;
  private final int chunkRows;
  private int free;

  /** The executor should wake the stream's thread after each job. */
  public Copiers(Database database, Executor executor, int threads, int chunkRows) {
    this.database = database;
    this.executor = executor;
    this.chunkRows = chunkRows;
    this.free = threads;
  }

  public boolean hasRoom() {
    return free > 0;
  }

  Database database() {
    return database;
  }

  int chunkRows() {
    return chunkRows;
  }

  void reserve() {
    free--;
  }

  void release() {
    free++;
  }

  <T> CompletableFuture<T> start(Supplier<T> job) {
    return CompletableFuture.supplyAsync(job, executor);
  }

  /** The result of a finished job, or its own exception. */
  static <T> T result(CompletableFuture<T> job) {
    try {
      return job.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }
}
