package io.tidewater.sink.stream;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;

/** When a table's next commit is due. */
final class Timer {
  private final Duration interval;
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
    if (due.equals(Instant.MAX)) {
      Instant since = Comparators.min(now, Comparators.max(sentAt, lastStart));
      due = Comparators.max(since.plus(interval), earliest);
    }
  }

  boolean isDue(Instant now) {
    return !now.isBefore(due);
  }

  /** After a slow commit the writer gets as long again to take rows, or a backlog never clears. */
  void committed(Instant start, Instant end) {
    lastStart = start;
    earliest = end.plus(Comparators.min(interval, Duration.between(start, end)));
    due = Instant.MAX;
  }
}
