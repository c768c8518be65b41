package io.tidewater.sink.delta;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.tidewater.format.Change;
import io.tidewater.format.CopyStart;
import io.tidewater.sink.files.StoredRow;
import io.tidewater.sink.index.Merge;
import io.tidewater.sink.index.Shelf;
import io.tidewater.sink.index.Sorter;
import io.tidewater.sink.layout.Layout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Changes that wait on local disk for their commit, since what they write depends on the rows that
 * the table has, or must be sorted by partition.
 */
public final class HeldChanges extends PendingChanges {
  /** The rows from one offset on, and the cascades among them, which have one layout. */
  private record Stretch(long firstOffset, RowShelf rows, List<Cascades.Action> cascades) {}

  private final boolean exactCopy;
  private final Shelf shelf;
  private final Sorter log;
  private final List<Stretch> stretches = new ArrayList<>();
  // Each leads from one stretch to the next.
  private final List<Reshape> reshapes = new ArrayList<>();
  private final List<Truncation> truncations = new ArrayList<>();
  private long lastOffset = -1;
  // Zero is for the rows of an exact copy, which come before every change.
  private long nextNumber = 1;
  private long copyMicros;

  /** For {@code exactCopy}, see {@link CopyStart}. */
  public HeldChanges(Layout layout, Scope scope, boolean exactCopy, LiveFiles live) {
    super(layout, scope);
    this.exactCopy = exactCopy;
    this.shelf = new Shelf(live.directory());
    this.log = new Sorter(live.directory());
    startStretch(layout);
  }

  @Override
  public long heapBytes() {
    return log.heapBytes() + shelf.heapBytes();
  }

  @Override
  public void spill() {
    log.runs();
  }

  @Override
  long nextNumber() {
    return nextNumber;
  }

  @Override
  void write(StoredRow row, long high, long low) {
    boolean copied = row.letter() == 'r';
    boolean first = copied && exactCopy;
    copyMicros = copied && copyMicros == 0 ? row.sourceMicros() : copyMicros;
    lastOffset = stretches.get(stretches.size() - 1).rows.add(row, first ? 0 : nextNumber++);
    log.add(
        high,
        low,
        HeldEvent.of(
            first ? HeldEvent.AT_THE_START : HeldEvent.IN_ORDER,
            lastOffset,
            copied ? HeldEvent.COPY : row.isDelete() ? HeldEvent.DELETE : HeldEvent.WRITE));
  }

  @Override
  void delete(@Nullable Object[] before, long micros, long high, long low) {
    write(new StoredRow(layout().shape().identityOf(before), StoredRow.DELETED, micros), high, low);
  }

  @Override
  void cascade(Change.Cascade cascade, long micros) {
    stretches
        .get(stretches.size() - 1)
        .cascades
        .add(new Cascades.Action(0, nextNumber++, cascade, micros));
  }

  @Override
  void truncate(long stampMicros, long micros) {
    truncations.add(new Truncation(layout(), stampMicros, micros, nextNumber++));
  }

  @Override
  void reshape(Reshape reshape) {
    reshapes.add(reshape);
    startStretch(reshape.after());
  }

  /** Brings everything into the last layout, so that versions of a row can be compared. */
  @Override
  void revise(Revision revision) {
    if (reshapes.stream().anyMatch(Reshape::mayTouchRows)) {
      revision.apply(new Reshapes(reshapes), ref -> Long.MIN_VALUE);
    }
    Cascades cascades = new Cascades(layout());
    for (int i = 0; i < stretches.size(); i++) {
      for (Cascades.Action action : stretches.get(i).cascades) {
        Change.Cascade cascade = action.cascade();
        for (Reshape reshape : reshapes.subList(i, reshapes.size())) {
          cascade = reshape.rewrite(cascade);
        }
        cascades.add(cascade, action.micros(), action.firstUntouched());
      }
    }
    Versions.Edits edits =
        new Versions.Edits(
            cascades,
            truncations.stream()
                .map(one ->
                    new Truncation(layout(), one.stampMicros(), one.micros(), one.firstUntouched()))
                .toList(),
            scope() != Scope.RECONCILIATION
                ? null
                : copyMicros > 0 ? copyMicros : StoredRow.nowMicros(),
            nextNumber);
    try (Predecessors old = new Predecessors(revision, layout(), edits, log.runs());
        NewRows output = new NewRows(revision, layout())) {
      Versions versions = new Versions(revision, layout(), edits, output::add);
      for (Merge events = new Merge(ImmutableList.copyOf(Iterables.concat(old.load(), log.runs())));
          events.hasEntry();
          versions.endKey()) {
        for (long high = events.high(), low = events.low(); events.isAt(high, low); ) {
          long event = events.take();
          if (HeldEvent.rank(event) == HeldEvent.COMMITTED) {
            versions.committed(old.get(HeldEvent.offset(event)));
          } else {
            versions.change(get(HeldEvent.offset(event)));
          }
        }
      }
      output.finish();
    }
  }

  private RowShelf.Item get(long offset) {
    int stretch = stretches.size() - 1;
    while (stretches.get(stretch).firstOffset > offset) {
      stretch--;
    }
    RowShelf.Item item = stretches.get(stretch).rows.get(offset);
    for (; stretch < reshapes.size(); stretch++) {
      item = new RowShelf.Item(reshapes.get(stretch).rewrite(item.row(), 0), item.number());
    }
    return item;
  }

  private void startStretch(Layout layout) {
    stretches.add(new Stretch(lastOffset + 1, new RowShelf(shelf, layout), new ArrayList<>()));
  }

  @Override
  public void close() {
    try (shelf) {
      log.close();
    }
  }
}
