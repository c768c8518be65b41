package io.tidewater.sink.delta;

import static java.util.Objects.requireNonNull;

import io.tidewater.format.Change;
import io.tidewater.sink.files.StoredRow;
import io.tidewater.sink.layout.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Foreign-key actions in their order, so that one scan serves any number of them. */
final class Cascades implements RowEdit {
  private record Action(int turn, long firstUntouched, Change.Cascade cascade, long micros) {}

  private final Layout layout;
  // By the places of a foreign key's columns, then by their values.
  private final Map<List<Integer>, Map<List<@Nullable Object>, List<Action>>> actions =
      new HashMap<>();
  private int turns;

  Cascades(Layout layout) {
    this.layout = layout;
  }

  void add(Change.Cascade cascade, long micros, long firstUntouched) {
    List<Integer> columns =
        IntStream.range(0, layout.width()).filter(i -> cascade.match()[i] != null).boxed().toList();
    actions
        .computeIfAbsent(columns, unused -> new HashMap<>())
        .computeIfAbsent(values(cascade.match(), columns), unused -> new ArrayList<>(1))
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
  public Verdict judge(StoredRow row, long number) {
    Action last = play(row.cells(), number);
    if (last == null) {
      return Verdict.KEEP;
    }
    return last.cascade.set() == null ? Verdict.DELETE : Verdict.REWRITE;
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
      @Nullable Object[] set = next.cascade.set();
      if (set == null) {
        break;
      }
      for (int i = 0; i < cells.length; i++) {
        if (next.cascade.match()[i] != null) {
          cells[i] = set[i];
        }
      }
    }
    return last;
  }

  private @Nullable Action next(@Nullable Object[] cells, long number, int afterTurn) {
    Action first = null;
    for (var key : actions.entrySet()) {
      for (Action action : key.getValue().getOrDefault(values(cells, key.getKey()), List.of())) {
        if (action.turn > afterTurn && number < action.firstUntouched) {
          first = first == null || action.turn < first.turn ? action : first;
          break;
        }
      }
    }
    return first;
  }

  private static List<@Nullable Object> values(@Nullable Object[] cells, List<Integer> columns) {
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    for (int column : columns) {
      values.add(cells[column]);
    }
    return values;
  }
}
