package io.tidewater.sink.delta;

import io.tidewater.format.Change;
import io.tidewater.format.TableShape;
import io.tidewater.sink.files.RowFiles;
import io.tidewater.sink.files.StoredRow;
import io.tidewater.sink.files.TableFile;
import io.tidewater.sink.index.KeyHasher;
import io.tidewater.sink.index.Run;
import io.tidewater.sink.index.Sorter;
import io.tidewater.sink.layout.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** A table's changes since its last commit. Rows go to data files; keys wait in a log. */
public final class PendingChanges implements AutoCloseable {
  private static final int MAX_CASCADES = 100_000;

  private final RowFiles rows;
  private final Sorter keys;
  private final List<RowEdit> edits = new ArrayList<>();
  private final boolean replacesAll;
  private final boolean exactCopy;

  private final Layout committedLayout;
  private Layout layout;
  private KeyHasher hasher;

  private @Nullable Cascades openCascades;
  private int cascades;
  private boolean altered;
  private Layout newestField;

  /**
   * Starts with no changes.
   *
   * @param replacesAll the committed rows are gone
   * @param exactCopy see {@link CopyStart}
   */
  public PendingChanges(
      Layout layout,
      boolean replacesAll,
      boolean exactCopy,
      Supplier<Table> table,
      LiveFiles live) {
    this.layout = layout;
    this.committedLayout = layout;
    this.newestField = layout;
    this.replacesAll = replacesAll;
    this.exactCopy = exactCopy;

    this.hasher = new KeyHasher(layout.shape());
    this.rows = new RowFiles(table, live.fileNumbers(), live.threads());
    this.keys = new Sorter(live.directory());
  }

  public Layout layout() {
    return layout;
  }

  public boolean replacesAll() {
    return replacesAll;
  }

  /** Whether the layout is to become the table's schema, as opposed to having been found there. */
  public boolean setsSchema() {
    return replacesAll || altered;
  }

  /** Whether applying these changes twice comes to the same as applying them once. */
  public boolean isRepeatable() {
    return layout.shape().keyed() && edits.isEmpty() && !altered && !replacesAll;
  }

  /** A layout that has the highest field id in the data files, though it may be dropped again. */
  public Layout withNewestField() {
    return newestField;
  }

  /** Takes a change of rows, made at a time in MySQL. */
  public void add(Change change, long micros) {
    if (change instanceof Change.Copied copied) {
      long row = write(new StoredRow(copied.row(), StoredRow.COPIED, copied.micros()));
      log(exactCopy ? KeyEvent.wroteAtTheStart(row) : KeyEvent.wrote(row));
    } else if (change instanceof Change.Insert insert) {
      log(KeyEvent.wrote(write(new StoredRow(insert.row(), StoredRow.INSERTED, micros))));
    } else if (change instanceof Change.Update update) {
      hasher.hash(update.before());
      long high = hasher.high();
      long low = hasher.low();
      long row = write(new StoredRow(update.after(), StoredRow.UPDATED, micros));
      if (!layout.shape().keyed() || high != hasher.high() || low != hasher.low()) {
        keys.add(high, low, KeyEvent.deletedBefore(row));
      }
      log(KeyEvent.wrote(row));
    } else if (change instanceof Change.Delete delete) {
      hasher.hash(delete.before());
      log(KeyEvent.deletedBefore(rows.count()));
    } else {
      if (openCascades == null) {
        openCascades = new Cascades(layout);
        edits.add(openCascades);
      }
      openCascades.add((Change.Cascade) change, micros, rows.count());
      cascades++;
    }
  }

  public void alter(TableShape shape, @Nullable Object[] fill) {
    Layout next = layout.alteredTo(shape);
    Reshape reshape = new Reshape(layout, next, fill, rows.count());
    if (reshape.mayTouchRows()) {
      edits.add(reshape);
    }
    newestField = next.lastFieldId() > layout.lastFieldId() ? next : newestField;
    layout = next;
    altered = true;
    openCascades = null;
    hasher = new KeyHasher(shape);
  }

  /** Estimates the heap that {@link #spill} would free. */
  public long heapBytes() {
    return rows.heapBytes() + keys.heapBytes();
  }

  public void spill() {
    rows.endFiles();
    keys.runs();
  }

  /** Whether only a commit can free enough heap. */
  public boolean isFull() {
    return cascades > MAX_CASCADES;
  }

  /** The layout of the committed files, whose invalid values go by the names that it has. */
  Layout committedLayout() {
    return committedLayout;
  }

  public List<TableFile> files() {
    return rows.endFiles();
  }

  RowFiles rows() {
    return rows;
  }

  List<Run> keyLog() {
    return keys.runs();
  }

  List<RowEdit> edits() {
    return edits;
  }

  private long write(StoredRow row) {
    hasher.hash(row.cells());
    return rows.add(layout, row);
  }

  private void log(long event) {
    keys.add(hasher.high(), hasher.low(), event);
  }

  @Override
  public void close() {
    keys.close();
    rows.close();
  }
}
