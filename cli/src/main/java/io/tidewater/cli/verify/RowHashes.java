package io.tidewater.cli.verify;

import io.tidewater.format.TableShape;
import io.tidewater.sink.index.KeyHasher;
import org.jspecify.annotations.Nullable;

/** Hashes rows and their keys. For one thread. */
final class RowHashes {
  private final KeyHasher keys;
  private final KeyHasher rows;

  RowHashes(TableShape shape) {
    this.keys = new KeyHasher(shape);
    this.rows = new KeyHasher(shape.withoutKey());
  }

  long key(@Nullable Object[] row) {
    keys.hash(row);
    return keys.high();
  }

  long row(@Nullable Object[] row) {
    rows.hash(row);
    return rows.low();
  }
}
