package io.tidewater.source.capture;

import io.tidewater.format.Change;
import io.tidewater.format.CopyStart;
import io.tidewater.format.Invalid;
import io.tidewater.format.TableName;
import io.tidewater.source.binlog.RowEvent;
import io.tidewater.source.copy.ChunkedCopy;
import io.tidewater.source.copy.CopyProgress;
import io.tidewater.source.copy.Database;
import io.tidewater.source.copy.ExactCopy;
import io.tidewater.source.ddl.Altered;
import io.tidewater.source.ddl.Statement;
import io.tidewater.source.ddl.Unsure;
import io.tidewater.source.journal.Checkpoint;
import io.tidewater.source.outbox.TableStream;
import io.tidewater.source.value.Undecodable;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One copy of a table and the changes that follow it, until something calls for another copy. */
final class Generation {
  // The sink holds each in its heap until it can commit.
  private static final int MAX_CASCADES = 100_000;

  private final Surroundings surroundings;
  private final TableStream stream;
  // The definition holds from here on. Before, the stream may still have the table's past.
  private final long settledAt;
  private final CopyProgress progress;
  private Definition definition;
  private @Nullable ChunkedCopy chunks;
  private @Nullable ExactCopy exact;
  private Database.@Nullable View view;
  private Change.@Nullable Begin cascading;
  private int cascades;
  // Whether any row may have a date that is invalid and not all zeroes.
  private boolean oddDates;

  private Generation(
      Surroundings surroundings, Definition definition, long settledAt, long copiedRows) {
    TableName name = definition.lineage().table().name();
    this.surroundings = surroundings;
    this.stream = surroundings.outbox().stream(name);
    this.progress = new CopyProgress(name, copiedRows, surroundings.clock().instant());
    this.definition = definition;
    this.settledAt = settledAt;
  }

  /** Goes on where a checkpoint was taken. */
  static Generation resume(
      Surroundings surroundings,
      Definition definition,
      Checkpoint.Streaming state,
      long copiedRows) {
    List<String> cursor = state.cursor();
    Generation generation = new Generation(surroundings, definition, 0, copiedRows);
    generation.chunks =
        cursor == null
            ? null
            : new ChunkedCopy(surroundings.copiers(), cursor, generation.progress);
    generation.oddDates = state.oddDates();
    generation.stream.resume(definition.mapping().shape());
    return generation;
  }

  /** Starts a copy: from the view if there is one, else in chunks. */
  static Generation start(
      Surroundings surroundings,
      Definition definition,
      long head,
      Database.@Nullable View view,
      CopyStart start) {
    Generation generation = new Generation(surroundings, definition, head, 0);
    generation.stream.startGeneration(definition.mapping().shape(), start);
    if (view == null) {
      generation.chunks = new ChunkedCopy(surroundings.copiers(), List.of(), generation.progress);
    } else {
      generation.view = view;
      generation.exact =
          new ExactCopy(surroundings.copiers(), view, definition.mapping(), generation.progress);
    }
    return generation;
  }

  Definition definition() {
    return definition;
  }

  CopyProgress progress() {
    return progress;
  }

  boolean isCopying() {
    return chunks != null || exact != null;
  }

  boolean isExact() {
    return exact != null;
  }

  boolean isSettled(long coordinate) {
    return coordinate >= settledAt;
  }

  /** Whether the copy and the definition account for a transaction that starts at a coordinate. */
  boolean includes(Change.Begin transaction, long coordinate) {
    return !isSettled(coordinate) && (view == null || view.has(transaction, coordinate));
  }

  /** Throws {@link Undecodable} if the generation cannot go on. */
  void rows(Change.Begin transaction, long coordinate, RowEvent event) {
    if (event.table().equals(definition.lineage().table().name())) {
      // With a key, a change that the view may have too does no harm. Without, it counts twice.
      if (!isSettled(coordinate) && !definition.lineage().table().keyed()) {
        throw new Undecodable("it has no key, and changed just as its copy began");
      }
      definition.read(
          event, surroundings.settings().wholeBefore(), change -> send(transaction, change));
    }
    definition.cascades().follow(event, cascade -> cascade(transaction, cascade));
  }

  void truncate(Change.Begin transaction) {
    requireResumable();
    send(transaction, new Change.Truncate());
  }

  /** Follows a change to the table or to an ancestor, or throws {@link Unsure}. */
  void alter(Change.Begin transaction, TableName table, Statement.Alter alter) {
    requireResumable();
    Definition earlier = definition;
    Altered altered =
        alter.applyTo(
            earlier
                .lineage()
                .find(table)
                .orElseThrow(() -> new Unsure("is to a table that was missing")));
    Definition next =
        Definition.of(
            earlier.lineage().altered(altered.table()),
            surroundings.history(),
            surroundings.settings().types());
    if (table.equals(earlier.lineage().table().name())) {
      if ((oddDates || earlier.mapping().hasDatesAsText())
          && alter.session().zeroesOddDates(altered.table())) {
        throw new Unsure("may have turned invalid dates into zeroes");
      }
      if (!next.mapping().continues(earlier.mapping())) {
        throw new Unsure("changes how a column is stored in Iceberg");
      }
      if (chunks != null && altered.keyRedefined()) {
        throw new Unsure("may reorder the key during a copy");
      }
      Change.Alter change = next.alterFrom(earlier, altered.fills());
      note(change.fill());
      if (chunks != null) {
        chunks.observe(change);
      }
      if (!next.mapping().shape().equals(earlier.mapping().shape())) {
        stream.alter(transaction, next.mapping().shape(), change);
      }
    }
    definition = next;
  }

  /** Sends what the copy has ready, and its end once it is there. */
  void collect(long coordinate, Instant now) {
    long micros = now.toEpochMilli() * 1000;
    Consumer<@Nullable Object[]> out =
        row -> {
          progress.count();
          stream.add(new Change.Copied(note(row), micros));
        };
    if (exact != null && isSettled(coordinate)) {
      exact.collect(now, out);
    } else if (chunks != null) {
      chunks.collect(definition.lineage().table().name(), coordinate, now, out);
    }
    if ((exact != null && exact.isFinished()) || (chunks != null && chunks.isFinished())) {
      exact = null;
      view = null;
      chunks = null;
      progress.finish();
      stream.add(new Change.CopyEnd());
    }
  }

  /** Returns whether there was a chunk to start. */
  boolean startChunk(long coordinate, Instant now) {
    return chunks != null
        && isSettled(coordinate)
        && chunks.startNext(definition.mapping(), surroundings.outbox().position(), now);
  }

  /** What a later run needs to go on, or null if it would have to start over. */
  Checkpoint.@Nullable Streaming state(long coordinate) {
    if (exact != null || !isSettled(coordinate)) {
      return null;
    }
    return new Checkpoint.Streaming(
        stream.generation(),
        definition.key(),
        definition.mapping().fingerprint(),
        chunks == null ? null : chunks.cursor(),
        oddDates);
  }

  void cancel() {
    if (chunks != null) {
      chunks.cancel();
    }
    if (exact != null) {
      exact.cancel();
    }
  }

  private void cascade(Change.Begin transaction, Change.Cascade cascade) {
    if (!isCopying() && !transaction.equals(cascading)) {
      cascading = transaction;
      cascades = 0;
    }
    // The sink applies a cascade to the rows that it has, and an exact copy's older rows come late.
    if (exact != null || ++cascades > MAX_CASCADES) {
      throw new Undecodable("foreign keys cascaded into it faster than it can follow");
    }
    send(transaction, cascade);
  }

  private void requireResumable() {
    if (exact != null) {
      throw new Unsure("came during a copy in one piece");
    }
  }

  private void send(Change.Begin transaction, Change.Logged change) {
    if (chunks != null) {
      chunks.observe(change);
    }
    if (change instanceof Change.Insert insert) {
      note(insert.row());
    } else if (change instanceof Change.Update update) {
      note(update.after());
    }
    stream.add(transaction, change);
  }

  private @Nullable Object[] note(@Nullable Object[] row) {
    for (Object cell : row) {
      oddDates |= cell instanceof Invalid invalid && !invalid.text().startsWith("0000-00-00");
    }
    return row;
  }
}
