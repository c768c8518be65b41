package io.tidewater.cli.verify;

import io.tidewater.cli.print.JsonRows;
import io.tidewater.format.TableShape;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts the keys that differ, and finds the first few again by their hashes. */
final class Evidence {
  private static final class Case {
    final long missing;
    final long extra;
    Map<String, @Nullable Object> key = Map.of();
    // By side, the hash of each cell. Whole rows can be too large to keep.
    final long[][] cells = {{}, {}};

    Case(long missing, long extra) {
      this.missing = missing;
      this.extra = extra;
    }
  }

  private final TableShape shape;
  private final int limit;
  private final Long2ObjectMap<Case> cases = new Long2ObjectLinkedOpenHashMap<>();
  private long count;

  Evidence(TableShape shape, int limit) {
    this.shape = shape;
    this.limit = limit;
  }

  void add(Balance.Mismatch mismatch) {
    if (count++ < limit) {
      cases.put(mismatch.key(), new Case(mismatch.missing(), mismatch.extra()));
    }
  }

  long count() {
    return count;
  }

  /** Whether a side has a row that is still to be found. */
  synchronized boolean lacks(long side) {
    return cases.values().stream()
        .anyMatch(one ->
            (side == Balance.IN_MYSQL ? one.missing : one.extra) > 0
                && one.cells[(int) side].length == 0);
  }

  /** Looks through one side's rows, on one thread. */
  Consumer<@Nullable Object[]> search(long side) {
    RowHashes hashes = new RowHashes(shape);
    return row -> {
      Case found = cases.get(hashes.key(row));
      if (found != null) {
        synchronized (this) {
          found.key = JsonRows.identity(shape, row);
          found.cells[(int) side] =
              IntStream.range(0, row.length).mapToLong(place -> cellHash(row, place)).toArray();
        }
      }
    };
  }

  List<Verdict.Key> keys() {
    return cases.values().stream()
        .map(one -> new Verdict.Key(one.key, fault(one), columns(one)))
        .toList();
  }

  private long cellHash(@Nullable Object[] row, int place) {
    return new RowHashes(new TableShape(List.of(shape.columns().get(place)), List.of(), ""))
        .row(new Object[] {row[place]});
  }

  private static String fault(Case one) {
    if (one.missing > 0 && one.extra > 0) {
      return "differs";
    }
    return one.missing > 0 ? "is missing from Iceberg" : "is extra in Iceberg";
  }

  private List<String> columns(Case one) {
    return IntStream.range(0, Math.min(one.cells[0].length, one.cells[1].length))
        .filter(place -> one.cells[0][place] != one.cells[1][place])
        .mapToObj(place -> shape.columns().get(place).name())
        .toList();
  }
}
