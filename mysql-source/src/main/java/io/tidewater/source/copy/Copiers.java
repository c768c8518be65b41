package io.tidewater.source.copy;

import java.util.concurrent.CompletableFuture;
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
}
