package io.tidewater.sink.delta;

import io.tidewater.format.Change;
import io.tidewater.format.Invalid;
import io.tidewater.sink.files.StoredRow;
import io.tidewater.sink.layout.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a new layout needs beyond a new schema: old rows get the defaults of new columns and any new
 * hash of the key, and {@code _invalid_values} follows its columns' names.
 */
final class Reshape implements RowEdit {
  private final Layout before;
  private final Layout after;
  private final @Nullable Object[] fill;
  private final long firstUntouched;
  private final int[] sources;
  private final int[] renamed;
  private final boolean touchesAll;

  Reshape(
      Layout before, Layout after, @Nullable Object[] fill, boolean rehashes, long firstUntouched) {
    this.before = before;
    this.after = after;
    this.fill = Arrays.copyOf(fill, after.width());
    this.firstUntouched = firstUntouched;
    List<Integer> ids =
        IntStream.range(0, before.width()).mapToObj(i -> before.field(i).fieldId()).toList();
    this.sources =
        IntStream.range(0, after.width()).map(i -> ids.indexOf(after.field(i).fieldId())).toArray();
    this.renamed =
        IntStream.range(0, before.width())
            .filter(i -> !before.field(i).name().equals(after.schema().findColumnName(ids.get(i))))
            .toArray();
    this.touchesAll = rehashes || Arrays.stream(fill).anyMatch(Objects::nonNull);
  }

  boolean mayTouchRows() {
    return touchesAll || renamed.length > 0;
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
  public Fate judge(StoredRow row, long number) {
    boolean touched = touchesAll;
    for (int index : renamed) {
      touched |= row.cells()[index] instanceof Invalid;
    }
    return touched && number < firstUntouched ? Fate.REWRITE : Fate.KEEP;
  }

  @Override
  public StoredRow rewrite(StoredRow row, long number) {
    return row.withCells(move(row.cells(), fill));
  }

  Change.Cascade rewrite(Change.Cascade cascade) {
    @Nullable Object[] none = new Object[sources.length];
    @Nullable Object[] set = cascade.set();
    return new Change.Cascade(move(cascade.match(), none), set == null ? null : move(set, none));
  }

  private @Nullable Object[] move(@Nullable Object[] old, @Nullable Object[] added) {
    @Nullable Object[] cells = new Object[sources.length];
    for (int i = 0; i < cells.length; i++) {
      cells[i] =
          sources[i] < 0
              ? added[i]
              : sources[i] < old.length ? after.types().get(i).widen(old[sources[i]]) : null;
    }
    return cells;
  }
}
