package io.tidewater.sandbox.process;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits for a condition that can only be polled. */
public final class Await {
  private static final long FIRST_PAUSE_MS = 10;
  private static final long LONGEST_PAUSE_MS = 500;

  private Await() {}

  /** Returns once {@code condition} holds; {@code what} completes "waiting for". */
  public static void until(String what, Duration patience, BooleanSupplier condition) {
    untilSolved(
        patience,
        () -> condition.getAsBoolean() ? Optional.empty() : Optional.of("waiting for " + what));
  }

  /** Returns once {@code problem} finds none, and reports the last one if patience runs out. */
  public static void untilSolved(Duration patience, Supplier<Optional<String>> problem) {
    Stopwatch watch = Stopwatch.createStarted();
    for (Optional<String> found = problem.get(); found.isPresent(); found = problem.get()) {
      Duration waited = watch.elapsed();
      checkState(
          waited.compareTo(patience) < 0,
          "Gave up after %s s: %s",
          waited.toSeconds(),
          found.get());
      try {
        // Polling competes for CPU with what it waits for, so it slows down as the wait goes on.
        Thread.sleep(Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS + waited.toMillis() / 5));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException("Interrupted: " + found.get(), e);
      }
    }
  }
}
