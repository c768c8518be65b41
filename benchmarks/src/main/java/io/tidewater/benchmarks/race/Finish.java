package io.tidewater.benchmarks.race;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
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

  /** The same for connectors of no pipeline. */
  static void await(Sandbox sandbox, List<String> connectors, BooleanSupplier done) {
    while (!within(done)) {
      for (String connector : connectors) {
        Optional<String> failure = sandbox.connect().failure(connector);
        checkState(failure.isEmpty(), "%s failed: %s", connector, failure);
      }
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
