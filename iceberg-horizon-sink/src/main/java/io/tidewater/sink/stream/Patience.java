package io.tidewater.sink.stream;

import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import io.tidewater.format.ReplicationException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How the sink waits.
 *
 * @param sleeper throws {@link Rewind} if the task gives the table up meanwhile
 * @param limit how long one thing may keep failing
 */
public record Patience(InstantSource clock, Consumer<Duration> sleeper, Duration limit) {
  private static final Logger LOG = LoggerFactory.getLogger(Patience.class);
  // Horizon refuses a commit within about half a second of the last.
  private static final long FIRST_PAUSE_MILLIS = 600;
  private static final long LONGEST_PAUSE_MILLIS = 15_000;

  /** Starts a series of tries. {@code action} completes "cannot". */
  public Tries toDo(String action, Object subject) {
    return new Tries(action, subject);
  }

  /** Runs a step until it succeeds, or fails in a way that another try cannot mend. */
  public <T> T retry(String action, Object subject, Supplier<T> step) {
    Tries tries = toDo(action, subject);
    while (true) {
      try {
        return step.get();
      } catch (RuntimeException e) {
        tries.failed(e);
      }
    }
  }

  /** A fault and its root cause on one line. */
  private static String describe(Throwable fault) {
    Throwable root = Throwables.getRootCause(fault);
    String first = String.valueOf(fault).lines().findFirst().orElse("");
    return first.contains(String.valueOf(root.getMessage())) ? first : first + ": " + root;
  }

  /** The failures of one action, with a longer pause after each. */
  public final class Tries {
    private final String action;
    private final Object subject;
    private @Nullable Instant deadline;
    private long pauseMillis = FIRST_PAUSE_MILLIS;

    private Tries(String action, Object subject) {
      this.action = action;
      this.subject = subject;
    }

    /** Returns when it is time for another try, and throws if there is to be none. */
    public void failed(RuntimeException fault) {
      if (fault instanceof Rewind || fault instanceof ReplicationException) {
        throw fault;
      }
      Instant now = clock.instant();
      deadline = deadline == null ? now.plus(limit) : deadline;
      if (!now.isBefore(deadline)) {
        throw new Halt(
                subject,
                "for %d s, which is retry.timeout.ms, the sink could not %s: %s"
                    .formatted(limit.toSeconds(), action, describe(fault)),
                "Mend that and restart this task; nothing is lost")
            .because(fault);
      }
      LOG.warn("Will try again to {} for {}: {}", action, subject, describe(fault));
      LOG.debug("The failure in full", fault);
      // Tables that one outage stopped together must not all come back at once.
      long jitter = ThreadLocalRandom.current().nextLong(pauseMillis / 4);
      sleeper.accept(
          Comparators.min(
              Duration.ofMillis(pauseMillis + jitter), Duration.between(now, deadline)));
      pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
    }
  }
}
