package io.tidewater.sink.delta;

/** What happened to a key, as a long that sorts in the order of events. */
final class KeyEvent {
  private static final long AT_THE_START = Long.MIN_VALUE;

  private KeyEvent() {}

  static long wrote(long row) {
    return row << 1 | 1;
  }

  /** The row of an exact copy comes before every change, whenever it was written. */
  static long wroteAtTheStart(long row) {
    return AT_THE_START | wrote(row);
  }

  static long deletedBefore(long nextRow) {
    return nextRow << 1;
  }

  static boolean isWrite(long event) {
    return (event & 1) == 1;
  }

  static long row(long event) {
    return (event & ~AT_THE_START) >>> 1;
  }
}
