package io.tidewater.benchmarks.race;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * Notices the end of a phase within a quarter of a second. Looking more often takes CPU from it.
 */
final class Finish {
  private static final Duration POLL = Duration.ofMillis(250);
  private static final int POLLS_A_CHECK = 30;

  private Finish() {}

  /** Fails if one of the pipeline's tasks does. */
  static void await(Pipeline pipeline, BooleanSupplier done) {
    while (!within(done)) {
      pipeline.await("a look at the tasks", () -> true);
    }
  }

  private static boolean within(BooleanSupplier done) {
    for (int i = 0; i < POLLS_A_CHECK; i++) {
      if (done.getAsBoolean()) {
        return true;
      }
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
    return false;
  }
}
