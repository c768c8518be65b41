package io.tidewater.sink.stream;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;

/** When a table's next commit is due. */
final class Timer {
  // A source that has a backlog never pauses for so long.
  private static final Duration QUIET = Duration.ofMillis(500);
  // A trickle of late changes, as from a replica that lags, is left to the interval.
  private static final long BACKLOG_ROWS = 50_000;

  private final Duration interval;
  private Instant lastChange = Instant.MIN;
  private Instant nextEarly = Instant.MIN;
  private Instant lastStart;
  private Instant earliest;
  private Instant due = Instant.MAX;

  Timer(Duration interval, Instant now) {
    this.interval = interval;
    this.lastStart = now;
    this.earliest = now;
  }

  /**
   * Takes a change. Its wait counts from when it was sent, unless that was before the last commit.
   */
  void changed(Instant sentAt, Instant now) {
    lastChange = now;
    if (due.equals(Instant.MAX)) {
      Instant since = Comparators.min(now, Comparators.max(sentAt, lastStart));
      due = Comparators.max(since.plus(interval), earliest);
    }
  }

  /** The end of a backlog has waited long enough already, and may commit early once an interval. */
  boolean isDue(Instant now, long rows, Duration lag) {
    return !now.isBefore(due)
        || (rows >= BACKLOG_ROWS
            && lag.compareTo(interval) > 0
            && now.isAfter(lastChange.plus(QUIET))
            && now.isAfter(nextEarly));
  }

  /** After a slow commit the writer gets as long again to take rows, or a backlog never clears. */
  void committed(Instant start, Instant end) {
    nextEarly = start.isBefore(due) ? start.plus(interval) : nextEarly;
    lastStart = start;
    earliest = end.plus(Comparators.min(interval, Duration.between(start, end)));
    due = Instant.MAX;
  }
}
