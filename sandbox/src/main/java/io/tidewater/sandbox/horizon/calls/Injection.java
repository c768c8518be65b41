package io.tidewater.sandbox.horizon.calls;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** A fault that lies in wait for matching calls. Closing it releases the calls that it holds. */
public final class Injection implements AutoCloseable {
  private final Predicate<Call> matches;
  private final Fault fault;
  private final CountDownLatch released = new CountDownLatch(1);
  private final AtomicInteger held = new AtomicInteger();
  private final AtomicInteger finished = new AtomicInteger();
  private int left;
  private int struck;

  Injection(Predicate<Call> matches, int times, Fault fault) {
    this.matches = matches;
    this.left = times;
    this.fault = fault;
  }

  /** How many calls it has struck. */
  public synchronized int struck() {
    return struck;
  }

  /** How many of those have ended, a late landing included. */
  public int finished() {
    return finished.get();
  }

  /** How many wait for the release now. */
  public int held() {
    return held.get();
  }

  /** Strikes no more, and lets the held calls go on. */
  public synchronized void release() {
    left = 0;
    released.countDown();
  }

  @Override
  public void close() {
    release();
  }

  synchronized boolean claim(Call call) {
    if (left == 0 || !matches.test(call)) {
      return false;
    }
    left--;
    struck++;
    return true;
  }

  boolean isReleased() {
    return released.getCount() == 0;
  }

  void strike(Exchange exchange) throws IOException {
    try {
      fault.strike(
          exchange,
          () -> {
            held.incrementAndGet();
            Uninterruptibles.awaitUninterruptibly(released);
            held.decrementAndGet();
          });
    } finally {
      finished.incrementAndGet();
    }
  }
}
