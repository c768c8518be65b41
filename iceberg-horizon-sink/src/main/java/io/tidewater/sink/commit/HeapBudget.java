package io.tidewater.sink.commit;

import java.util.concurrent.atomic.AtomicLong;

/** The heap that the uncommitted changes of many tables may hold between them. */
public final class HeapBudget {
  private final long limit;
  private final AtomicLong used = new AtomicLong();

  // Shared by all tasks in the worker, as the heap is.
  private static final HeapBudget SHARED = new HeapBudget(Runtime.getRuntime().maxMemory() / 5);

  public static HeapBudget ofThisJvm() {
    return SHARED;
  }

  HeapBudget(long limit) {
    this.limit = limit;
  }

  /** Replaces one table's share, and returns whether the total is within the limit. */
  boolean change(long from, long to) {
    return used.addAndGet(to - from) <= limit;
  }
}
