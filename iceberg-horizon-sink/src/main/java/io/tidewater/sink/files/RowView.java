package io.tidewater.sink.files;

import io.tidewater.format.Invalid;
import io.tidewater.format.ValueType;
import io.tidewater.sink.index.KeyHasher;
import io.tidewater.sink.layout.Added;
import io.tidewater.sink.layout.JsonVariants;
import io.tidewater.sink.layout.Layout;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** Shows one row after another to Iceberg's Parquet writer. */
public final class RowView implements StructLike {
  private final Layout layout;
  private final Added[] added;
  private final int[] variants;
  private final KeyHasher hasher;
  private final @Nullable Object[] fields;

  public RowView(Layout layout) {
    this.layout = layout;
    this.added = layout.form().added().toArray(Added[]::new);
    this.variants =
        IntStream.range(0, layout.width())
            .filter(i -> layout.types().get(i).kind() == ValueType.Kind.VARIANT)
            .toArray();
    this.hasher = KeyHasher.lasting(layout.shape());
    this.fields = new Object[layout.schema().columns().size()];
  }

  public RowView show(StoredRow row, Long syncedMicros) {
    int width = layout.width();
    @Nullable Object[] cells = row.cells();
    System.arraycopy(cells, 0, fields, 0, cells.length);
    Arrays.fill(fields, cells.length, width, null);
    for (int place : variants) {
      fields[place] = fields[place] instanceof Utf8 json ? JsonVariants.parse(json) : fields[place];
    }
    Map<String, String> invalid = null;
    for (int i = 0; i < width; i++) {
      if (fields[i] instanceof Invalid value) {
        invalid = invalid == null ? new LinkedHashMap<>() : invalid;
        invalid.put(layout.field(i).name(), value.text());
        fields[i] = null;
      }
    }
    for (int i = 0; i < added.length; i++) {
      fields[width + i] =
          switch (added[i]) {
            case OP -> row.op();
            case SOURCE_TS, VALID_FROM -> row.sourceMicros();
            case SYNCED_AT -> syncedMicros;
            case INVALID_VALUES -> invalid;
            case DELETED -> row.state() != 0;
            case VALID_TO -> row.state() == 0 ? null : row.state();
            case SEQ -> row.state();
            case KEY_HASH -> layout.shape().keyed() ? keyHash(cells) : null;
          };
    }
    return this;
  }

  private String keyHash(@Nullable Object[] cells) {
    hasher.hash(cells);
    return HexFormat.of().toHexDigits(hasher.high()) + HexFormat.of().toHexDigits(hasher.low());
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
