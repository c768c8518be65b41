package io.tidewater.sink.delta;

import io.tidewater.format.Column;
import io.tidewater.format.MergeMode;
import io.tidewater.format.TableShape;
import io.tidewater.sink.files.StoredRow;
import io.tidewater.sink.index.KeyHasher;
import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.layout.WriteMode;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.jspecify.annotations.Nullable;

/**
 * Plays what happened to one key after another, and writes what the table's mode keeps of it.
 * Without a key, all equal rows count as one key.
 */
final class Versions {
  // The place in a log is the table's sequence number, and then the number within the commit.
  private static final int NUMBER_BITS = 33;

  /**
   * The changes that name no key. Each comes at the number of its first untouched row.
   *
   * @param copyMicros if there is a whole copy, the time at which the rows that it lacks are found
   *     gone
   * @param end a number after all others
   */
  record Edits(
      Cascades cascades, List<Truncation> truncations, @Nullable Long copyMicros, long end) {
    boolean touchAll() {
      return copyMicros != null || truncations.stream().anyMatch(Truncation::takesAll);
    }

    int[] cells() {
      return Stream.concat(Stream.of(cascades), truncations.stream())
          .flatMapToInt(edit -> Arrays.stream(edit.cells()))
          .toArray();
    }

    boolean mayTouch(StoredRow committed) {
      return cascades.next(committed.cells(), 0) != null
          || truncations.stream().anyMatch(one -> one.judge(committed, 0) == RowEdit.Fate.DELETE);
    }
  }

  /**
   * A row as it stands.
   *
   * @param ref where the table has it or an outdated form of it, or -1
   * @param stored the table has it just so
   */
  private record Version(StoredRow row, long ref, boolean stored) {}

  private final Revision revision;
  private final TableShape shape;
  private final WriteMode mode;
  private final Edits edits;
  private final Consumer<StoredRow> out;
  private final KeyHasher values;
  private final int stamp;
  private final long firstSeq;
  private final boolean wasEmpty;
  private final Deque<Version> current = new ArrayDeque<>();
  // Committed rows that a whole copy has not yet shown to be there.
  private final Deque<Version> doubted = new ArrayDeque<>();
  private @Nullable Version buried;
  // Of a log's committed entries: the last, and without a key how many rows they add up to.
  private @Nullable Version lastEntry;
  private long balance;
  private long played;
  private long latestMicros;

  Versions(Revision revision, Layout layout, Edits edits, Consumer<StoredRow> out) {
    this.revision = revision;
    this.shape = layout.shape();
    this.mode = layout.form().mode();
    this.edits = edits;
    this.out = out;
    this.values = new KeyHasher(shape.withoutKey());
    this.stamp = shape.indexOf(Column.STAMP);
    this.firstSeq =
        ((HasTableOperations) revision.table()).operations().current().nextSequenceNumber()
            << NUMBER_BITS;
    this.wasEmpty = revision.files().isEmpty();
  }

  /** Takes one of the key's committed rows, which all come before its changes. */
  void committed(RowShelf.Item item) {
    StoredRow row = item.row();
    Version version = new Version(row, item.number(), true);
    if (edits.copyMicros != null && shape.lacksKey(row.cells())) {
      // All the old rows may be so, too many to hold. A log cannot say which of them is gone.
      if (mode != WriteMode.APPEND && row.state() == 0) {
        latestMicros = row.sourceMicros();
        end(version, edits.copyMicros);
      }
    } else if (mode == WriteMode.APPEND) {
      balance += row.isDelete() ? -1 : 1;
      if ((shape.keyed() || !row.isDelete())
          && (lastEntry == null || row.state() > lastEntry.row.state())) {
        lastEntry = version;
      }
    } else if (row.state() != 0) {
      buried = version;
    } else {
      standing().add(version);
      latestMicros = Math.max(latestMicros, row.sourceMicros());
    }
  }

  void change(RowShelf.Item item) {
    playEdits(item.number());
    StoredRow row = item.row();
    if (row.isDelete()) {
      delete(row);
    } else if (shape.keyed()) {
      upsert(row);
    } else if (row.letter() == 'r' && !doubted.isEmpty()) {
      current.add(doubted.remove());
    } else {
      open(row);
    }
  }

  void endKey() {
    playEdits(edits.end);
    Long copyMicros = edits.copyMicros;
    boolean removes = shape.merge() == null || shape.merge() == MergeMode.UPSERT;
    while (copyMicros != null && removes && !doubted.isEmpty()) {
      end(doubted.remove(), copyMicros);
    }
    while (!current.isEmpty()) {
      keep(current.remove());
    }
    if (buried != null) {
      keep(buried);
    }
    doubted.clear();
    buried = null;
    played = 0;
    latestMicros = 0;
  }

  private Deque<Version> standing() {
    return edits.copyMicros == null ? current : doubted;
  }

  private void upsert(StoredRow row) {
    while (!doubted.isEmpty()) {
      current.add(doubted.remove());
    }
    boolean known = !current.isEmpty();
    if (known
        ? shape.merge() == MergeMode.INSERT
        : shape.merge() == MergeMode.UPDATE && !wasEmpty) {
      return;
    }
    boolean compares =
        mode == WriteMode.HISTORY
            || (row.letter() == 'r' && (mode != WriteMode.MIRROR || shape.merge() != null));
    Version same = null;
    while (!current.isEmpty()) {
      Version old = current.remove();
      if (compares && same == null && isSame(old.row, row)) {
        same = old;
      } else {
        supersede(old, row.sourceMicros());
      }
    }
    if (same == null) {
      open(row);
    } else if (stamp < 0) {
      current.add(same);
    } else {
      // A truncation that came between the two must not take it.
      same.row.cells()[stamp] = row.cells()[stamp];
      current.add(new Version(same.row, same.ref, false));
    }
  }

  private void delete(StoredRow row) {
    if (current.isEmpty() && doubted.isEmpty()) {
      if (mode == WriteMode.APPEND) {
        logDelete(row, row.sourceMicros());
      } else if (!shape.keyed()) {
        throw revision.missingRow();
      }
      return;
    }
    do {
      end((current.isEmpty() ? doubted : current).remove(), row.sourceMicros());
    } while (shape.keyed() && !(current.isEmpty() && doubted.isEmpty()));
  }

  /** Applies the edits between the last change and a number. */
  private void playEdits(long until) {
    if (lastEntry != null) {
      for (long rows = shape.keyed() ? (lastEntry.row.isDelete() ? 0 : 1) : balance;
          rows > 0;
          rows--) {
        standing().add(lastEntry);
      }
    }
    lastEntry = null;
    balance = 0;
    for (Truncation truncation : edits.truncations) {
      if (truncation.firstUntouched() > played && truncation.firstUntouched() < until) {
        playCascades(truncation.firstUntouched());
        truncate(current, truncation);
        truncate(doubted, truncation);
      }
    }
    playCascades(until);
  }

  /** A doubted row may be outdated, so a cascade that matches it proves nothing. */
  private void playCascades(long until) {
    for (Cascades.Action action;
        !current.isEmpty()
            && (action = edits.cascades.next(current.element().row.cells(), played)) != null
            && action.firstUntouched() < until; ) {
      played = action.firstUntouched();
      Version old = current.remove();
      if (action.cascade().set() == null) {
        end(old, action.micros());
      } else {
        @Nullable Object[] cells = old.row.cells().clone();
        Arrays.fill(cells, shape.columns().size(), cells.length, null);
        action.set(cells);
        supersede(old, action.micros());
        open(new StoredRow(cells, StoredRow.UPDATED, action.micros()));
      }
    }
    played = until;
  }

  private void truncate(Deque<Version> versions, Truncation truncation) {
    for (int left = versions.size(); left > 0; left--) {
      Version version = versions.remove();
      if (truncation.judge(version.row, 0) == RowEdit.Fate.DELETE) {
        end(version, truncation.micros());
      } else {
        versions.add(version);
      }
    }
  }

  private void open(StoredRow row) {
    if (buried != null) {
      drop(buried);
      buried = null;
    }
    current.add(
        new Version(
            new StoredRow(
                row.cells(),
                row.op(),
                time(row.sourceMicros()),
                mode == WriteMode.APPEND ? firstSeq + played : 0),
            -1,
            false));
  }

  /** Another version takes this one's place. */
  private void supersede(Version version, long micros) {
    if (mode == WriteMode.APPEND) {
      keep(version);
      return;
    }
    drop(version);
    if (mode == WriteMode.HISTORY) {
      StoredRow row = version.row;
      out.accept(
          new StoredRow(row.cells(), row.op(), row.sourceMicros(), Math.max(1, time(micros))));
    }
  }

  /** The row is gone. */
  private void end(Version version, long micros) {
    supersede(version, micros);
    if (mode == WriteMode.APPEND) {
      logDelete(version.row, micros);
    } else if (mode == WriteMode.SOFT_DELETE) {
      if (buried != null) {
        keep(buried);
      }
      Version marked =
          new Version(new StoredRow(version.row.cells(), StoredRow.DELETED, micros, 1), -1, false);
      if (shape.keyed()) {
        buried = marked;
      } else {
        keep(marked);
      }
    }
  }

  private void logDelete(StoredRow row, long micros) {
    out.accept(
        new StoredRow(shape.identityOf(row.cells()), StoredRow.DELETED, micros, firstSeq + played));
  }

  private void keep(Version version) {
    if (!version.stored) {
      drop(version);
      out.accept(version.row);
    }
  }

  private void drop(Version version) {
    if (version.ref >= 0) {
      revision.delete(version.ref);
    }
  }

  /**
   * A copy goes by the worker's clock and a change by MySQL's, but no version may end before it
   * began.
   */
  private long time(long micros) {
    latestMicros = Math.max(latestMicros, micros);
    return mode == WriteMode.HISTORY ? latestMicros : micros;
  }

  private boolean isSame(StoredRow one, StoredRow other) {
    values.hash(one.cells());
    long high = values.high();
    long low = values.low();
    values.hash(other.cells());
    return high == values.high() && low == values.low();
  }
}
