package io.tidewater.cli.verify;

import io.tidewater.format.TableShape;
import io.tidewater.format.TemporaryFiles;
import io.tidewater.sink.index.Merge;
import io.tidewater.sink.index.Sorter;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The hashes of both sides' rows, sorted on disk so that like meets like. */
final class Balance implements AutoCloseable {
  static final long IN_MYSQL = 1;
  static final long IN_ICEBERG = 0;

  /** A key, with how many of its rows only MySQL has, only Iceberg has, and Iceberg has in all. */
  record Mismatch(long key, long missing, long extra, long stored) {
    /**
     * A write replaces the one row of a key. Without a key, it adds or removes one copy of a row.
     */
    boolean isExplainedBy(long writes, boolean keyed) {
      return keyed ? writes > 0 && stored <= 1 : writes >= missing + extra;
    }
  }

  private record Pile(RowHashes hashes, Sorter sorter) {}

  private final TableShape shape;
  private final Map<Thread, Pile> piles = new ConcurrentHashMap<>();
  private final LongAdder[] counts = {new LongAdder(), new LongAdder()};

  Balance(TableShape shape) {
    this.shape = shape;
  }

  /** Takes one side's rows, on the thread that asks. */
  Consumer<@Nullable Object[]> intake(long side) {
    Pile pile =
        piles.computeIfAbsent(
            Thread.currentThread(),
            _ -> new Pile(new RowHashes(shape), new Sorter(TemporaryFiles.directory(""))));
    LongAdder count = counts[(int) side];
    return row -> {
      pile.sorter.add(pile.hashes.key(row), pile.hashes.row(row), side);
      count.increment();
    };
  }

  long rows(long side) {
    return counts[(int) side].sum();
  }

  /** Goes by rising hashes of keys. */
  void compare(Consumer<Mismatch> out) {
    Merge merge =
        new Merge(piles.values().stream().flatMap(pile -> pile.sorter.runs().stream()).toList());
    while (merge.hasEntry()) {
      long key = merge.high();
      long missing = 0;
      long extra = 0;
      long stored = 0;
      while (merge.hasEntry() && merge.high() == key) {
        long surplus = 0;
        for (long row = merge.low(); merge.isAt(key, row); ) {
          boolean inMySql = merge.take() == IN_MYSQL;
          surplus += inMySql ? 1 : -1;
          stored += inMySql ? 0 : 1;
        }
        missing += Math.max(0, surplus);
        extra += Math.max(0, -surplus);
      }
      if (missing + extra > 0) {
        out.accept(new Mismatch(key, missing, extra, stored));
      }
    }
  }

  @Override
  public void close() {
    piles.values().forEach(pile -> pile.sorter.close());
  }
}
