package io.tidewater.sink.delta;

import io.tidewater.format.batch.RowBytes;
import io.tidewater.sink.files.StoredRow;
import io.tidewater.sink.index.Shelf;
import io.tidewater.sink.layout.Layout;
import org.jspecify.annotations.Nullable;

/** Rows of one layout on a {@link Shelf}, each with a number of the caller's. */
final class RowShelf {
  record Item(StoredRow row, long number) {}

  private final Shelf shelf;
  private final RowBytes bytes;
  private final long[] numbers = new long[4];

  RowShelf(Shelf shelf, Layout layout) {
    this.shelf = shelf;
    this.bytes = new RowBytes(layout.types());
  }

  long add(StoredRow row, long number) {
    return shelf.add(
        bytes.write(row.cells(), row.letter(), row.sourceMicros(), row.state(), number));
  }

  Item get(long offset) {
    @Nullable Object[] cells = bytes.read(shelf.get(offset), numbers);
    return new Item(
        new StoredRow(cells, StoredRow.op((int) numbers[0]), numbers[1], numbers[2]), numbers[3]);
  }
}
