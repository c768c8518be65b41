package io.tidewater.sink.delta;

import io.tidewater.format.Column;
import io.tidewater.format.Invalid;
import io.tidewater.format.ValueType;
import io.tidewater.sink.files.StoredRow;
import io.tidewater.sink.layout.Layout;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a change of shape needs beyond a new schema: old rows get the defaults of new columns, and
 * {@code _invalid_values} follows its columns' names.
 */
final class Reshape implements RowEdit {
  private final Layout before;
  private final Layout after;
  private final @Nullable Object[] fill;
  private final long firstUntouched;
  private final int[] sources;
  private final int[] renamed;
  private final boolean fills;

  Reshape(Layout before, Layout after, @Nullable Object[] fill, long firstUntouched) {
    this.before = before;
    this.after = after;
    this.fill = fill;
    this.firstUntouched = firstUntouched;
    this.sources =
        after.shape().columns().stream()
            .mapToInt(column -> before.shape().indexOf(column.id()))
            .toArray();
    this.renamed =
        IntStream.range(0, before.width())
            .filter(
                index -> {
                  Column column = before.shape().columns().get(index);
                  int next = after.shape().indexOf(column.id());
                  return next < 0 || !after.field(next).name().equals(before.field(index).name());
                })
            .toArray();
    this.fills = Arrays.stream(fill).anyMatch(Objects::nonNull);
  }

  boolean mayTouchRows() {
    return fills || renamed.length > 0;
  }

  @Override
  public Layout before() {
    return before;
  }

  @Override
  public Layout after() {
    return after;
  }

  @Override
  public int[] cells() {
    return new int[0];
  }

  @Override
  public Verdict judge(StoredRow row, long number) {
    boolean touched = fills;
    for (int index : renamed) {
      touched |= row.cells()[index] instanceof Invalid;
    }
    return touched && number < firstUntouched ? Verdict.REWRITE : Verdict.KEEP;
  }

  @Override
  public StoredRow rewrite(StoredRow row, long number) {
    @Nullable Object[] cells = new Object[sources.length];
    for (int i = 0; i < cells.length; i++) {
      cells[i] =
          sources[i] < 0
              ? fill[i]
              : widen(row.cells()[sources[i]], after.shape().columns().get(i).type());
    }
    return new StoredRow(cells, row.op(), row.sourceMicros());
  }

  private static @Nullable Object widen(@Nullable Object cell, ValueType type) {
    if (cell instanceof Integer number && type.kind() == ValueType.Kind.LONG) {
      return number.longValue();
    }
    if (cell instanceof Float number && type.kind() == ValueType.Kind.DOUBLE) {
      return number.doubleValue();
    }
    return cell;
  }
}
