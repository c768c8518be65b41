package io.tidewater.source.poll;

import io.tidewater.source.journal.Checkpoint;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Moves a cursor so that a transaction which commits late, within the lookback, is still read. */
final class Cursors {
  static final Checkpoint.Cursor START = new Checkpoint.Cursor("", new TreeMap<>(), false);

  private static final int HIGHS_A_LOOKBACK = 8;

  private Cursors() {}

  /**
   * Ids that were taken before the first run, and committed after it, lie below the cursor. One
   * more whole run finds them.
   */
  static boolean needsWholeRun(Checkpoint.Cursor cursor, Duration lookback, Instant now) {
    return !cursor.settled() && cursor.highs().floorKey(now.minus(lookback).toEpochMilli()) != null;
  }

  /** A time tells its own age, so the query has taken the lookback off. */
  static Checkpoint.Cursor afterTime(Checkpoint.Cursor cursor, String high) {
    return new Checkpoint.Cursor(high.isEmpty() ? cursor.from() : high, new TreeMap<>(), true);
  }

  /**
   * An id does not. But one that a run could not see was taken less than the lookback before it,
   * and so is above all that were there by then.
   *
   * @param seen by when the run had its view
   */
  static Checkpoint.Cursor afterId(
      Checkpoint.Cursor cursor,
      String high,
      Duration lookback,
      Instant start,
      Instant seen,
      boolean whole) {
    NavigableMap<Long, String> highs = new TreeMap<>(cursor.highs());
    long millis = lookback.isZero() ? start.toEpochMilli() : seen.toEpochMilli();
    if (!high.isEmpty()
        && (highs.isEmpty()
            || millis - highs.lastKey() >= lookback.toMillis() / HIGHS_A_LOOKBACK)) {
      highs.put(millis, high);
    }
    Map.Entry<Long, String> old = highs.floorEntry(start.minus(lookback).toEpochMilli());
    if (old == null || !(whole || cursor.settled())) {
      return new Checkpoint.Cursor(
          cursor.settled() || highs.isEmpty() ? cursor.from() : highs.firstEntry().getValue(),
          highs,
          cursor.settled());
    }
    return new Checkpoint.Cursor(
        old.getValue(), new TreeMap<>(highs.tailMap(old.getKey(), true)), true);
  }
}
