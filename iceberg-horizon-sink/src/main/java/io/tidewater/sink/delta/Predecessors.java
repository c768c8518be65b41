package io.tidewater.sink.delta;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import io.tidewater.sink.files.RowReader;
import io.tidewater.sink.files.TableFile;
import io.tidewater.sink.index.KeyHasher;
import io.tidewater.sink.index.Merge;
import io.tidewater.sink.index.RowRef;
import io.tidewater.sink.index.Run;
import io.tidewater.sink.index.Shelf;
import io.tidewater.sink.index.Sorter;
import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.layout.WriteMode;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reads the committed rows that held changes need to see. A row that they replace unseen is just
 * deleted.
 */
final class Predecessors implements AutoCloseable {
  private final Revision revision;
  private final Layout layout;
  private final Versions.Edits edits;
  private final List<Run> log;
  private final Shelf shelf;
  private final RowShelf rows;
  private final Sorter loaded;
  private final Sorter edited;

  Predecessors(Revision revision, Layout layout, Versions.Edits edits, List<Run> log) {
    this.revision = revision;
    this.layout = layout;
    this.edits = edits;
    this.log = log;
    this.shelf = new Shelf(revision.live().directory());
    this.rows = new RowShelf(shelf, layout);
    this.loaded = new Sorter(revision.live().directory());
    this.edited = new Sorter(revision.live().directory());
  }

  /** Returns the rows by key, as {@link HeldEvent}s. */
  List<Run> load() {
    List<TableFile> files = revision.files();
    Int2ObjectMap<RoaringBitmap> wanted = new Int2ObjectOpenHashMap<>();
    for (TableFile file : files) {
      wanted.put(
          file.number(),
          edits.touchAll()
              ? RoaringBitmap.flip(revision.deletedIn(file), 0, file.data().recordCount())
              : new RoaringBitmap());
    }
    if (!edits.touchAll() && !files.isEmpty()) {
      findEdited(files);
      findByKey(ref ->
          revision.isLive(ref) && wanted.get(RowRef.file(ref)).checkedAdd(RowRef.position(ref)));
    }
    RowReader reader = RowReader.ofWholeRows(layout);
    revision
        .live()
        .threads()
        .forEach(
            files,
            file -> {
              KeyHasher hasher = new KeyHasher(layout.shape());
              reader.pick(
                  revision.table().io(),
                  file,
                  wanted.get(file.number()),
                  (position, row) -> {
                    if (row.isIndexed(layout)) {
                      hasher.hash(row.cells());
                      synchronized (loaded) {
                        loaded.add(
                            hasher.high(),
                            hasher.low(),
                            HeldEvent.of(
                                HeldEvent.COMMITTED,
                                rows.add(row, RowRef.of(file.number(), position)),
                                HeldEvent.WRITE));
                      }
                    }
                  });
            });
    return loaded.runs();
  }

  /** A row with its reference. */
  RowShelf.Item get(long offset) {
    return rows.get(offset);
  }

  private void findEdited(List<TableFile> files) {
    int[] cells = edits.cells();
    if (cells.length == 0) {
      return;
    }
    KeyHasher hasher = new KeyHasher(layout.shape());
    RowReader scan =
        RowReader.ofCells(
            layout,
            Arrays.stream(Ints.concat(cells, layout.shape().identity())).distinct().toArray());
    for (TableFile file : files) {
      RoaringBitmap gone = revision.deletedIn(file);
      scan.read(
          revision.table().io(),
          file,
          position -> !gone.contains(position),
          (position, row) -> {
            if (row.isIndexed(layout) && edits.mayTouch(row)) {
              hasher.hash(row.cells());
              edited.add(
                  hasher.high(),
                  hasher.low(),
                  HeldEvent.of(HeldEvent.COMMITTED, 0, HeldEvent.EDIT));
            }
          });
    }
  }

  private void findByKey(LongPredicate want) {
    WriteMode mode = layout.form().mode();
    boolean keyed = layout.shape().keyed();
    // A log that only grows needs no index.
    Supplier<Revision.Finder> index = Suppliers.memoize(revision::finder);
    for (Merge events = new Merge(ImmutableList.copyOf(Iterables.concat(edited.runs(), log)));
        events.hasEntry(); ) {
      long high = events.high();
      long low = events.low();
      int first = HeldEvent.kind(events.take());
      long deletes = first == HeldEvent.DELETE ? 1 : 0;
      boolean copied = first == HeldEvent.COPY;
      while (events.isAt(high, low)) {
        int kind = HeldEvent.kind(events.take());
        deletes += kind == HeldEvent.DELETE ? 1 : 0;
        copied |= kind == HeldEvent.COPY;
      }
      boolean seen =
          first == HeldEvent.EDIT
              || (keyed
                  && switch (mode) {
                    case MIRROR -> first == HeldEvent.COPY && layout.shape().merge() != null;
                    case SOFT_DELETE -> first != HeldEvent.WRITE;
                    case HISTORY -> true;
                    case APPEND -> copied;
                  });
      if (seen) {
        index.get().offer(high, low, Long.MAX_VALUE, want);
      } else if (mode != WriteMode.APPEND) {
        // Equal rows are interchangeable, so each delete takes any one of them.
        index
            .get()
            .offer(high, low, keyed ? Long.MAX_VALUE : deletes, keyed ? revision::delete : want);
      }
    }
  }

  @Override
  public void close() {
    try (shelf;
        loaded) {
      edited.close();
    }
  }
}
