package io.tidewater.sink.index;

/** A row as one long: the number that this process gave its file, and its position there. */
public final class RowRef {
  private RowRef() {}

  public static long of(int file, int position) {
    return (long) file << Integer.SIZE | position;
  }

  public static int file(long row) {
    return (int) (row >>> Integer.SIZE);
  }

  public static int position(long row) {
    return (int) row;
  }
}
