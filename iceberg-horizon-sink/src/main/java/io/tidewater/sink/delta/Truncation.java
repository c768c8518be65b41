package io.tidewater.sink.delta;

import io.tidewater.format.Column;
import io.tidewater.sink.files.StoredRow;
import io.tidewater.sink.layout.Layout;

/**
 * Removes the rows whose stamp is before a time.
 *
 * @param stampMicros {@link Long#MAX_VALUE} for all rows, with or without a stamp
 * @param micros when MySQL did it
 */
record Truncation(Layout layout, long stampMicros, long micros, long firstUntouched)
    implements RowEdit {
  boolean takesAll() {
    return stampMicros == Long.MAX_VALUE;
  }

  @Override
  public Layout before() {
    return layout;
  }

  @Override
  public Layout after() {
    return layout;
  }

  @Override
  public int[] cells() {
    return takesAll() ? new int[0] : new int[] {layout.shape().indexOf(Column.STAMP)};
  }

  @Override
  public Fate judge(StoredRow row, long number) {
    return number < firstUntouched
            && (takesAll()
                || (row.cells()[cells()[0]] instanceof Long stamp && stamp < stampMicros))
        ? Fate.DELETE
        : Fate.KEEP;
  }

  @Override
  public StoredRow rewrite(StoredRow row, long number) {
    return row;
  }
}
