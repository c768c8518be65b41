package io.tidewater.sink.files;

import io.tidewater.format.Invalid;
import io.tidewater.sink.layout.Layout;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** Shows one row after another to Iceberg's Parquet writer. */
final class RowView implements StructLike {
  private final Layout layout;
  private final @Nullable Object[] fields;

  RowView(Layout layout) {
    this.layout = layout;
    this.fields = new Object[layout.schema().columns().size()];
  }

  RowView show(StoredRow row, Long syncedMicros) {
    int width = layout.width();
    Map<String, String> invalid = null;
    for (int i = 0; i < width; i++) {
      Object cell = row.cells()[i];
      if (cell instanceof Invalid value) {
        invalid = invalid == null ? new LinkedHashMap<>() : invalid;
        invalid.put(layout.field(i).name(), value.text());
        cell = null;
      }
      fields[i] = cell;
    }
    fields[width + Layout.OP] = row.op();
    fields[width + Layout.SOURCE_TS] = row.sourceMicros();
    fields[width + Layout.SYNCED_AT] = syncedMicros;
    fields[width + Layout.INVALID_VALUES] = invalid;
    return this;
  }

  @Override
  public int size() {
    return fields.length;
  }

  @Override
  public <T> @Nullable T get(int index, Class<T> type) {
    return type.cast(fields[index]);
  }

  @Override
  public <T> void set(int index, T value) {
    throw new UnsupportedOperationException();
  }
}
