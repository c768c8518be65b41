package io.tidewater.sink.delta;

import io.tidewater.format.Change;
import io.tidewater.format.TableShape;
import io.tidewater.sink.files.StoredRow;
import io.tidewater.sink.index.KeyHasher;
import io.tidewater.sink.layout.Form;
import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.layout.WriteMode;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** A table's changes since its last commit. */
public abstract sealed class PendingChanges implements AutoCloseable
    permits StreamedChanges, HeldChanges {
  private static final int MAX_CASCADES = 100_000;

  /** What the changes make of the committed rows. */
  public enum Scope {
    /** They build on them. */
    CHANGES,
    /** They are all that there is. */
    REPLACEMENT,
    /** They are a whole copy, which is compared with them. */
    RECONCILIATION
  }

  private final Scope scope;
  private final Layout committedLayout;
  private Layout layout;
  private Layout newestField;
  private KeyHasher hasher;
  private int cascades;
  private boolean edited;
  private boolean altered;

  PendingChanges(Layout layout, Scope scope) {
    this.scope = scope;
    this.layout = layout;
    this.committedLayout = layout;
    this.newestField = layout;
    this.hasher = new KeyHasher(layout.shape());
  }

  public Layout layout() {
    return layout;
  }

  /** Whether the layout is to become the table's schema, as opposed to having been found there. */
  public boolean setsSchema() {
    return scope != Scope.CHANGES || altered;
  }

  /** Whether applying these changes twice comes to the same as applying them once. */
  public boolean isRepeatable() {
    return layout.shape().keyed()
        && layout.form().mode() == WriteMode.MIRROR
        && !edited
        && !setsSchema();
  }

  /** A layout that has the highest field id in the data files, though it may be dropped again. */
  public Layout withNewestField() {
    return newestField;
  }

  /** Takes a change of rows, made at a time in MySQL. */
  public void add(Change change, long micros) {
    if (change instanceof Change.Copied copied) {
      hasher.hash(copied.row());
      write(
          new StoredRow(copied.row(), StoredRow.COPIED, copied.micros()),
          hasher.high(),
          hasher.low());
    } else if (change instanceof Change.Insert insert) {
      hasher.hash(insert.row());
      write(new StoredRow(insert.row(), StoredRow.INSERTED, micros), hasher.high(), hasher.low());
    } else if (change instanceof Change.Update update) {
      hasher.hash(update.before());
      long high = hasher.high();
      long low = hasher.low();
      hasher.hash(update.after());
      if (!layout.shape().keyed() || high != hasher.high() || low != hasher.low()) {
        delete(update.before(), micros, high, low);
      }
      write(new StoredRow(update.after(), StoredRow.UPDATED, micros), hasher.high(), hasher.low());
    } else if (change instanceof Change.Delete delete) {
      hasher.hash(delete.before());
      delete(delete.before(), micros, hasher.high(), hasher.low());
    } else if (change instanceof Change.Cascade cascade) {
      cascade(cascade, micros);
      cascades++;
      edited = true;
    } else {
      truncateBefore(Long.MAX_VALUE, micros);
    }
  }

  /** See {@link Truncation}. */
  public void truncateBefore(long stampMicros, long micros) {
    truncate(stampMicros, micros);
    edited = true;
  }

  /**
   * Takes a new shape or form.
   *
   * @param fill what old rows have in new columns
   * @param rehashes old rows need a new hash of their key
   */
  public void alter(TableShape shape, Form form, @Nullable Object[] fill, boolean rehashes) {
    Layout next = layout.alteredTo(shape, form);
    reshape(new Reshape(layout, next, fill, rehashes, nextNumber()));
    newestField = next.lastFieldId() > layout.lastFieldId() ? next : newestField;
    layout = next;
    altered = true;
    hasher = new KeyHasher(shape);
  }

  /** Whether only a commit can free enough heap. */
  public boolean isFull() {
    return cascades > MAX_CASCADES;
  }

  /** Estimates the heap that {@link #spill} would free. */
  public abstract long heapBytes();

  public abstract void spill();

  /** Works out and writes what the changes do to one state of the table. */
  public Delta resolve(Table table, LiveFiles live) {
    live.follow(table);
    try (Revision revision =
        new Revision(table, live, scope == Scope.REPLACEMENT, committedLayout)) {
      revise(revision);
      return revision.finish(layout);
    }
  }

  @Override
  public abstract void close();

  Scope scope() {
    return scope;
  }

  /** The number that the next row will get. Edits come between the numbers. */
  abstract long nextNumber();

  abstract void write(StoredRow row, long high, long low);

  abstract void delete(@Nullable Object[] before, long micros, long high, long low);

  abstract void cascade(Change.Cascade cascade, long micros);

  abstract void truncate(long stampMicros, long micros);

  abstract void reshape(Reshape reshape);

  abstract void revise(Revision revision);
}
