package io.tidewater.sink.delta;

import io.tidewater.format.Change;
import io.tidewater.format.CopyStart;
import io.tidewater.sink.files.RowFiles;
import io.tidewater.sink.files.StoredRow;
import io.tidewater.sink.files.TableFile;
import io.tidewater.sink.files.Target;
import io.tidewater.sink.index.Merge;
import io.tidewater.sink.index.RowRef;
import io.tidewater.sink.index.RunWriter;
import io.tidewater.sink.index.Sorter;
import io.tidewater.sink.layout.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * The changes to an unpartitioned mirror. Rows go to data files as they come; keys wait in a log.
 */
public final class StreamedChanges extends PendingChanges {
  private final RowFiles rows;
  private final Sorter keys;
  private final List<RowEdit> edits = new ArrayList<>();
  private final boolean exactCopy;
  private Target target;
  private @Nullable Cascades openCascades;

  /** For {@code exactCopy}, see {@link CopyStart}. */
  public StreamedChanges(
      Layout layout, Scope scope, boolean exactCopy, Supplier<Table> table, LiveFiles live) {
    super(layout, scope);
    this.exactCopy = exactCopy;
    this.target = new Target(layout, table.get().spec(), null, null);
    this.rows = new RowFiles(table, live.fileNumbers(), live.threads());
    this.keys = new Sorter(live.directory());
  }

  @Override
  public long heapBytes() {
    return rows.heapBytes() + keys.heapBytes();
  }

  @Override
  public void spill() {
    rows.endFiles();
    keys.runs();
  }

  @Override
  long nextNumber() {
    return rows.count();
  }

  @Override
  void write(StoredRow row, long high, long low) {
    long number = rows.add(target, row);
    keys.add(
        high,
        low,
        exactCopy && row.letter() == 'r'
            ? KeyEvent.wroteAtTheStart(number)
            : KeyEvent.wrote(number));
  }

  @Override
  void delete(@Nullable Object[] before, long micros, long high, long low) {
    keys.add(high, low, KeyEvent.deletedBefore(rows.count()));
  }

  @Override
  void cascade(Change.Cascade cascade, long micros) {
    if (openCascades == null) {
      openCascades = new Cascades(layout());
      edits.add(openCascades);
    }
    openCascades.add(cascade, micros, rows.count());
  }

  @Override
  void truncate(long stampMicros, long micros) {
    edits.add(new Truncation(layout(), stampMicros, micros, rows.count()));
    openCascades = null;
  }

  @Override
  void reshape(Reshape reshape) {
    if (reshape.mayTouchRows()) {
      edits.add(reshape);
    }
    target = new Target(reshape.after(), target.spec(), null, null);
    openCascades = null;
  }

  @Override
  void revise(Revision revision) {
    List<TableFile> files = rows.endFiles();
    revision.addFiles(files);
    if (!keys.runs().isEmpty()) {
      Revision.Finder committed = revision.finder();
      try (RunWriter survivors = new RunWriter(revision.live().directory())) {
        if (layout().shape().keyed()) {
          keepLastOfEachKey(revision, committed, survivors);
        } else {
          deleteEqualRows(revision, committed, survivors);
        }
        revision.addKeys(List.of(survivors.finish()));
      }
    }
    Set<Integer> inOrder = files.stream().map(TableFile::number).collect(Collectors.toSet());
    // Committed rows, and those of an earlier edit, are older than anything in this edit.
    edits.forEach(edit ->
        revision.apply(
            edit, ref -> inOrder.contains(RowRef.file(ref)) ? rows.row(ref) : Long.MIN_VALUE));
  }

  private void keepLastOfEachKey(
      Revision revision, Revision.Finder committed, RunWriter survivors) {
    LongPredicate delete = revision::delete;
    for (Merge log = new Merge(keys.runs()); log.hasEntry(); ) {
      long high = log.high();
      long low = log.low();
      committed.offer(high, low, Long.MAX_VALUE, delete);
      long event = log.take();
      while (log.isAt(high, low)) {
        if (KeyEvent.isWrite(event)) {
          revision.delete(ref(event));
        }
        event = log.take();
      }
      if (KeyEvent.isWrite(event)) {
        survivors.add(high, low, ref(event));
      }
    }
  }

  /** Equal rows are interchangeable, so each delete takes any one of them. */
  private void deleteEqualRows(Revision revision, Revision.Finder committed, RunWriter survivors) {
    Merge ahead = new Merge(keys.runs());
    for (Merge log = new Merge(keys.runs()); log.hasEntry(); ) {
      long high = log.high();
      long low = log.low();
      long deletes = 0;
      while (ahead.isAt(high, low)) {
        deletes += KeyEvent.isWrite(ahead.take()) ? 0 : 1;
      }
      deletes -= committed.offer(high, low, deletes, revision::delete);
      while (log.isAt(high, low)) {
        long event = log.take();
        if (KeyEvent.isWrite(event) && deletes > 0) {
          revision.delete(ref(event));
          deletes--;
        } else if (KeyEvent.isWrite(event)) {
          survivors.add(high, low, ref(event));
        }
      }
      if (deletes > 0) {
        throw revision.missingRow();
      }
    }
  }

  private long ref(long event) {
    return rows.ref(KeyEvent.row(event));
  }

  @Override
  public void close() {
    keys.close();
    rows.close();
  }
}
