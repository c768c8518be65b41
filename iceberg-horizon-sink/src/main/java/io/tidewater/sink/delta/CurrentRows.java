package io.tidewater.sink.delta;

import io.tidewater.sink.files.RowReader;
import io.tidewater.sink.files.TableFile;
import io.tidewater.sink.index.KeyHasher;
import io.tidewater.sink.index.Merge;
import io.tidewater.sink.index.RowRef;
import io.tidewater.sink.index.Shelf;
import io.tidewater.sink.index.Sorter;
import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.layout.WriteMode;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Reads the rows that MySQL should have too, whatever else the table's mode keeps. */
public final class CurrentRows {
  private CurrentRows() {}

  /** Reads on several threads. Each file's rows go to a consumer of their own. */
  public static void scan(
      FileIO io, LiveFiles live, Layout layout, Supplier<Consumer<@Nullable Object[]>> consumers) {
    List<TableFile> files = List.copyOf(live.files());
    int width = layout.shape().columns().size();
    boolean log = layout.form().mode() == WriteMode.APPEND;

    Map<Integer, RoaringBitmap> entries = log ? standingEntries(io, live, layout) : Map.of();
    RowReader reader = RowReader.ofCells(layout, IntStream.range(0, width).toArray());
    live.threads()
        .forEach(
            files,
            file -> {
              RoaringBitmap deleted = file.deleted(io);
              RoaringBitmap wanted = entries.getOrDefault(file.number(), new RoaringBitmap());
              Consumer<@Nullable Object[]> out = consumers.get();
              reader.read(
                  io,
                  file,
                  log ? wanted::contains : position -> !deleted.contains(position),
                  (position, row) -> {
                    if (log || row.state() == 0) {
                      out.accept(
                          row.cells().length == width
                              ? row.cells()
                              : Arrays.copyOf(row.cells(), width));
                    }
                  });
            });
  }

  /**
   * By file, the last entry of each key unless it is a delete. Without a key, as many equal ones as
   * were not deleted.
   */
  private static Map<Integer, RoaringBitmap> standingEntries(
      FileIO io, LiveFiles live, Layout layout) {
    Map<Integer, RoaringBitmap> found = new HashMap<>();
    KeyHasher hasher = new KeyHasher(layout.shape());
    try (Sorter byKey = new Sorter(live.directory());
        Shelf shelf = new Shelf(live.directory())) {
      for (TableFile file : live.files()) {
        RoaringBitmap deleted = file.deleted(io);
        RowReader.ofWholeRows(layout)
            .read(
                io,
                file,
                position -> !deleted.contains(position),
                (position, row) -> {
                  hasher.hash(row.cells());
                  long ref =
                      row.isDelete() || layout.shape().lacksKey(row.cells())
                          ? -1
                          : RowRef.of(file.number(), position);
                  byKey.add(
                      hasher.high(),
                      hasher.low(),
                      shelf.add(
                          ByteBuffer.allocate(2 * Long.BYTES)
                              .putLong(row.state())
                              .putLong(ref)
                              .flip()));
                });
      }
      LongArrayList refs = new LongArrayList();
      for (Merge log = new Merge(byKey.runs()); log.hasEntry(); refs.clear()) {
        long newest = Long.MIN_VALUE;
        int deletes = 0;
        for (long high = log.high(), low = log.low(); log.isAt(high, low); ) {
          ByteBuffer entry = ByteBuffer.wrap(shelf.get(log.take()));
          long seq = entry.getLong();
          long ref = entry.getLong();
          if (layout.shape().keyed()) {
            if (seq < newest) {
              continue;
            }
            newest = seq;
            refs.clear();
          } else if (ref < 0) {
            deletes++;
          }
          if (ref >= 0) {
            refs.add(ref);
          }
        }
        refs.longStream()
            .skip(deletes)
            .forEach(ref ->
                found
                    .computeIfAbsent(RowRef.file(ref), unused -> new RoaringBitmap())
                    .add(RowRef.position(ref)));
      }
    }
    return found;
  }
}
