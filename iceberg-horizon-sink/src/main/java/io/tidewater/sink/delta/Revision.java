package io.tidewater.sink.delta;

import io.tidewater.format.ReplicationException;
import io.tidewater.sink.files.RowReader;
import io.tidewater.sink.files.TableFile;
import io.tidewater.sink.index.KeyIndex;
import io.tidewater.sink.index.RowRef;
import io.tidewater.sink.index.Run;
import io.tidewater.sink.layout.Layout;
import it.unimi.dsi.fastutil.ints.Int2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntToLongFunction;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import org.apache.iceberg.Table;
import org.roaringbitmap.RoaringBitmap;

/** One state of a table's files, on its way to the next. */
final class Revision implements AutoCloseable {
  /** Looks keys up in ascending order, as {@link KeyIndex.Probe} does. */
  interface Finder {
    long offer(long high, long low, long limit, LongPredicate take);
  }

  private final Table table;
  private final LiveFiles live;
  private final boolean replacesAll;
  private final Layout committedLayout;
  private final Int2ObjectMap<TableFile> files = new Int2ObjectLinkedOpenHashMap<>();
  // All the deleted positions, old and new, of the files looked at so far.
  private final Int2ObjectMap<RoaringBitmap> deleted = new Int2ObjectOpenHashMap<>();
  private final List<Run> keys = new ArrayList<>();

  /** The committed files' invalid values go by the names in their layout. */
  Revision(Table table, LiveFiles live, boolean replacesAll, Layout committedLayout) {
    this.table = table;
    this.live = live;
    this.replacesAll = replacesAll;
    this.committedLayout = committedLayout;
    if (!replacesAll) {
      addFiles(live.files());
    }
  }

  Table table() {
    return table;
  }

  LiveFiles live() {
    return live;
  }

  List<TableFile> files() {
    return List.copyOf(files.values());
  }

  void addFiles(Collection<TableFile> added) {
    added.forEach(file -> files.put(file.number(), file));
  }

  /** Takes ownership of the index entries of new rows. */
  void addKeys(List<Run> runs) {
    keys.addAll(runs);
  }

  /** Of the committed rows, and of those whose keys were added so far. */
  Finder finder() {
    KeyIndex.Probe old =
        (replacesAll ? new KeyIndex(live.directory()) : live.index(table.io(), committedLayout))
            .probe();
    if (keys.isEmpty()) {
      return old::offer;
    }
    KeyIndex borrowed = new KeyIndex(live.directory());
    borrowed.addAll(keys);
    KeyIndex.Probe added = borrowed.probe();
    return (high, low, limit, take) -> {
      long taken = old.offer(high, low, limit, take);
      return taken + added.offer(high, low, limit - taken, take);
    };
  }

  boolean isLive(long row) {
    TableFile file = files.get(RowRef.file(row));
    return file != null && !deletedIn(file).contains(RowRef.position(row));
  }

  /** Returns whether the row was live. */
  boolean delete(long row) {
    TableFile file = files.get(RowRef.file(row));
    return file != null && deletedIn(file).checkedAdd(RowRef.position(row));
  }

  RoaringBitmap deletedIn(TableFile file) {
    RoaringBitmap positions = deleted.get(file.number());
    if (positions == null) {
      positions = file.deleted(table.io()).clone();
      deleted.put(file.number(), positions);
    }
    return positions;
  }

  /**
   * Scans all files for the rows that an edit touches. The operator gives a row's number from its
   * reference.
   */
  void apply(RowEdit edit, LongUnaryOperator numbers) {
    RowReader scan = RowReader.ofCells(edit.before(), edit.cells());
    try (NewRows output = new NewRows(this, edit.after())) {
      for (TableFile file : files()) {
        IntToLongFunction order =
            position -> numbers.applyAsLong(RowRef.of(file.number(), position));
        RoaringBitmap gone = deletedIn(file);
        RoaringBitmap rewritten = new RoaringBitmap();
        scan.read(
            table.io(),
            file,
            position -> !gone.contains(position),
            (position, row) -> {
              switch (edit.judge(row, order.applyAsLong(position))) {
                case DELETE -> gone.add(position);
                case REWRITE -> rewritten.add(position);
                case KEEP -> {}
              }
            });
        RowReader.ofWholeRows(edit.before())
            .pick(
                table.io(),
                file,
                rewritten,
                (position, row) -> output.add(edit.rewrite(row, order.applyAsLong(position))));
        gone.or(rewritten);
      }
      output.finish();
    }
  }

  ReplicationException missingRow() {
    return new ReplicationException(
        live.name(),
        "MySQL changed a row that its Iceberg table lacks, so something wrote past the binlog or to"
            + " the Iceberg table",
        "Name the table in the source's recopy.tables, and restart this task");
  }

  /** Writes the delete files. */
  Delta finish(Layout layout) {
    List<TableFile> touched = new ArrayList<>();
    for (TableFile file : files()) {
      RoaringBitmap positions = deleted.get(file.number());
      if (positions != null && !positions.equals(file.deleted(table.io()))) {
        if (positions.getLongCardinality() < file.data().recordCount()) {
          positions.runOptimize();
          touched.add(file);
        } else {
          files.remove(file.number());
        }
      }
    }
    Queue<TableFile> rewritten = new ConcurrentLinkedQueue<>();
    live.threads()
        .forEach(
            touched, file -> rewritten.add(file.withDeletes(table, deleted.get(file.number()))));
    addFiles(rewritten);
    Delta delta =
        new Delta(List.copyOf(live.files()), files(), keys, layout.identity(), replacesAll);
    keys.clear();
    return delta;
  }

  @Override
  public void close() {
    keys.forEach(Run::close);
  }
}
