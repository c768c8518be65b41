package io.tidewater.simulation;

import static com.google.common.base.Preconditions.checkState;

import io.tidewater.format.Change;
import io.tidewater.format.TableShape;
import io.tidewater.sink.stream.Progress;
import io.tidewater.sink.stream.TableStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A destination table that is a plain map, with a catalog's compare-and-swap and its faults. */
final class MapTable {
  private final Random random;
  private final Consumer<MapTable> onCommit;
  private final List<Runnable> delayed = new ArrayList<>();
  // By key, or without one by whole row; then how many times each row is there.
  private Map<List<Object>, Map<List<Object>, Integer>> rows = Map.of();
  private Progress progress;
  private int version;
  private boolean faulty = true;

  MapTable(Random random, Consumer<MapTable> onCommit) {
    this.random = random;
    this.onCommit = onCommit;
  }

  Progress progress() {
    return progress;
  }

  List<String> rows() {
    List<String> all = new ArrayList<>();
    rows.values()
        .forEach(equal ->
            equal.forEach((row, count) ->
                all.addAll(
                    count < 0
                        ? List.of("missing " + row)
                        : Collections.nCopies(count, row.toString()))));
    return all.stream().sorted().toList();
  }

  /** Lets a request through whose sender has long given up on it. */
  void landDelayed() {
    if (!delayed.isEmpty()) {
      delayed.remove(random.nextInt(delayed.size())).run();
    }
  }

  void heal() {
    faulty = false;
  }

  /** A store that is {@code blind} shows a writer its own last progress, and so has no fence. */
  TableStore open(boolean blind) {
    return new Store(blind);
  }

  private final class Store implements TableStore {
    private final boolean blind;
    private final List<Consumer<Map<List<Object>, Map<List<Object>, Integer>>>> pending =
        new ArrayList<>();
    private boolean exact;
    private boolean loaded;
    private Progress own;
    private Progress attempted;
    private int pinned;

    Store(boolean blind) {
      this.blind = blind;
    }

    @Override
    public Stored load() {
      pinned = version;
      own = loaded && !Objects.equals(progress, attempted) ? own : progress;
      loaded = true;
      return new Stored(blind ? own : progress, null, !rows.isEmpty());
    }

    @Override
    public void replace(TableShape shape, boolean exactCopy) {
      discard();
      pending.add(Map::clear);
      exact = exactCopy;
    }

    @Override
    public void apply(TableShape shape, List<Change> changes) {
      for (Change change : changes) {
        pending.add(
            exact && change instanceof Change.Copied ? 1 : pending.size(),
            table -> play(table, shape, change));
      }
    }

    @Override
    public Footprint footprint() {
      return new Footprint(null, null, null, 0);
    }

    @Override
    public void truncateBefore(long stampMicros, long changeMicros) {
      throw new UnsupportedOperationException("The source sends no stamps");
    }

    @Override
    public Optional<String> note() {
      return Optional.empty();
    }

    @Override
    public void note(String text) {
      throw new UnsupportedOperationException("The source's writer leaves no notes");
    }

    @Override
    public boolean isTidying() {
      return false;
    }

    @Override
    public void tidy(Progress committed) {}

    @Override
    public boolean isFull() {
      return false;
    }

    @Override
    public void commit(Progress next) {
      attempted = next;
      Map<List<Object>, Map<List<Object>, Integer>> result = new HashMap<>();
      rows.forEach((key, equal) -> result.put(key, new HashMap<>(equal)));
      pending.forEach(step -> step.accept(result));
      int base = pinned;
      Runnable request =
          () -> {
            if (version == base) {
              version++;
              rows = result;
              progress = next;
              onCommit.accept(MapTable.this);
            }
          };
      int fault = faulty ? random.nextInt(12) : -1;
      if (faulty && random.nextBoolean()) {
        landDelayed();
      }
      boolean conflict = version != base;
      if (fault == 0) {
        delayed.add(request);
      } else if (fault != 1) {
        request.run();
      }
      checkState(!conflict && (fault < 0 || fault > 2), "The commit failed, or its reply was lost");
      own = next;
      pinned = version;
    }

    @Override
    public boolean isRepeatable() {
      return version % 4 != 0; // Progress never vanishes here, so either answer is safe.
    }

    @Override
    public boolean showsAnAttempt() {
      return false;
    }

    @Override
    public void discard() {
      pending.clear();
      exact = false;
    }

    @Override
    public void close() {}
  }

  private static void play(
      Map<List<Object>, Map<List<Object>, Integer>> table, TableShape shape, Change change) {
    if (change instanceof Change.Copied copied) {
      count(table, shape, copied.row(), 1);
    } else if (change instanceof Change.Insert insert) {
      count(table, shape, insert.row(), 1);
    } else if (change instanceof Change.Update update) {
      count(table, shape, update.before(), -1);
      count(table, shape, update.after(), 1);
    } else if (change instanceof Change.Delete delete) {
      count(table, shape, delete.before(), -1);
    } else if (change instanceof Change.Cascade cascade) {
      table
          .values()
          .removeIf(equal ->
              equal.keySet().stream().anyMatch(row -> row.get(1).equals(cascade.match()[1])));
    } else if (change instanceof Change.Truncate) {
      table.clear();
    } else if (change instanceof Change.Alter alter) {
      List<Map<List<Object>, Integer>> old = List.copyOf(table.values());
      table.clear();
      Object added = alter.fill()[alter.fill().length - 1];
      old.forEach(equal ->
          equal.forEach((row, times) ->
              count(table, shape, Stream.concat(row.stream(), Stream.of(added)).toArray(), times)));
    }
  }

  private static void count(
      Map<List<Object>, Map<List<Object>, Integer>> table,
      TableShape shape,
      Object[] cells,
      int times) {
    List<Object> row = Arrays.asList(cells);
    if (!shape.keyed()) {
      table.computeIfAbsent(row, _ -> new HashMap<>()).merge(row, times, Integer::sum);
    } else if (times > 0) {
      table.put(row.subList(0, 1), new HashMap<>(Map.of(row, 1)));
    } else {
      table.remove(row.subList(0, 1));
    }
  }
}
