package io.tidewater.sink.delta;

import io.tidewater.sink.files.StoredRow;
import io.tidewater.sink.layout.Layout;

/**
 * A change to rows that no key names, applied at commit time by a scan. It comes at some point in
 * the numbers of the pending rows, and touches only rows below that.
 */
interface RowEdit {
  enum Fate {
    KEEP,
    DELETE,
    REWRITE
  }

  Layout before();

  Layout after();

  /** The places of the cells that {@link #judge} looks at. */
  int[] cells();

  Fate judge(StoredRow row, long number);

  StoredRow rewrite(StoredRow row, long number);
}
