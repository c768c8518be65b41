package io.tidewater.sink.delta;

/**
 * A held row of a key, as a long that sorts in the order of events: its rank, its offset on a shelf
 * and its kind.
 */
final class HeldEvent {
  static final int COMMITTED = 0;
  static final int AT_THE_START = 1;
  static final int IN_ORDER = 2;

  static final int WRITE = 0;
  static final int DELETE = 1;
  static final int COPY = 2;

  /** No row: an edit may touch the key. */
  static final int EDIT = 3;

  private static final int RANK_SHIFT = 60;

  private HeldEvent() {}

  static long of(int rank, long offset, int kind) {
    return (long) rank << RANK_SHIFT | offset << 2 | kind;
  }

  static int rank(long event) {
    return (int) (event >>> RANK_SHIFT);
  }

  static long offset(long event) {
    return (event & ((1L << RANK_SHIFT) - 1)) >>> 2;
  }

  static int kind(long event) {
    return (int) event & 3;
  }
}
