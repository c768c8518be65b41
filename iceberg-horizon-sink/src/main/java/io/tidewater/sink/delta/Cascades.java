package io.tidewater.sink.delta;

import static java.util.Objects.requireNonNull;

import io.tidewater.format.Change;
import io.tidewater.sink.files.StoredRow;
import io.tidewater.sink.layout.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Foreign-key actions in their order, so that one scan serves any number of them. */
final class Cascades implements RowEdit {
  record Action(int turn, long firstUntouched, Change.Cascade cascade, long micros) {
    /** Sets the foreign key's cells. */
    void set(@Nullable Object[] cells) {
      @Nullable Object[] set = requireNonNull(cascade.set());
      cascade.places().forEach(place -> cells[place] = set[place]);
    }
  }

  private final Layout layout;
  // By the places of a foreign key's columns, then by their values.
  private final Map<List<Integer>, Map<List<@Nullable Object>, List<Action>>> actions =
      new HashMap<>();
  private int turns;

  Cascades(Layout layout) {
    this.layout = layout;
  }

  void add(Change.Cascade cascade, long micros, long firstUntouched) {
    List<Integer> columns = cascade.places();
    actions
        .computeIfAbsent(columns, unused -> new HashMap<>())
        .computeIfAbsent(Change.cellsAt(cascade.match(), columns), unused -> new ArrayList<>(1))
        .add(new Action(turns++, firstUntouched, cascade, micros));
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
    return actions.keySet().stream().flatMap(List::stream).distinct().mapToInt(i -> i).toArray();
  }

  @Override
  public Fate judge(StoredRow row, long number) {
    Action last = play(row.cells(), number);
    if (last == null) {
      return Fate.KEEP;
    }
    return last.cascade.set() == null ? Fate.DELETE : Fate.REWRITE;
  }

  @Override
  public StoredRow rewrite(StoredRow row, long number) {
    Action last = requireNonNull(play(row.cells(), number));
    return new StoredRow(row.cells(), StoredRow.UPDATED, last.micros);
  }

  /** Changes the cells as each matching action does in turn, and returns the last of those. */
  private @Nullable Action play(@Nullable Object[] cells, long number) {
    Action last = null;
    for (Action next; (next = next(cells, number, last == null ? -1 : last.turn)) != null; ) {
      last = next;
      if (next.cascade.set() == null) {
        break;
      }
      next.set(cells);
    }
    return last;
  }

  /** The first action that comes after a row's number and matches its cells. */
  @Nullable Action next(@Nullable Object[] cells, long number) {
    return next(cells, number, -1);
  }

  private @Nullable Action next(@Nullable Object[] cells, long number, int afterTurn) {
    Action first = null;
    for (var key : actions.entrySet()) {
      for (Action action :
          key.getValue().getOrDefault(Change.cellsAt(cells, key.getKey()), List.of())) {
        if (action.turn > afterTurn && number < action.firstUntouched) {
          first = first == null || action.turn < first.turn ? action : first;
          break;
        }
      }
    }
    return first;
  }
}
