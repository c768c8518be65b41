package io.tidewater.cli.verify;

import io.tidewater.cli.read.Backlog;
import io.tidewater.cli.read.KafkaTopics;
import io.tidewater.format.Batch;
import io.tidewater.format.Change;
import io.tidewater.format.Column;
import io.tidewater.format.Envelope;
import io.tidewater.format.Mark;
import io.tidewater.format.TableShape;
import io.tidewater.format.TemporaryFiles;
import io.tidewater.sink.index.Merge;
import io.tidewater.sink.index.Sorter;
import io.tidewater.sink.stream.Progress;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The keys that were written after a commit, by the table's topic. A difference in one proves
 * nothing.
 */
final class Touched implements AutoCloseable {
  private static final int MAX_CASCADES = 500_000;

  private final TableShape shape;
  private final Progress since;
  private final RowHashes hashes;
  private final Sorter keys = new Sorter(TemporaryFiles.directory(""));
  // By the places of a foreign key's columns, then by their values.
  private final Map<List<Integer>, Set<List<@Nullable Object>>> cascades = new HashMap<>();
  private int cascadeCount;
  private boolean replayed;
  private boolean moved;
  private Mark last = Mark.NONE;
  private TableShape streamed;

  Touched(TableShape shape, Progress since) {
    this.shape = shape;
    this.streamed = shape;
    this.since = since;
    this.hashes = new RowHashes(shape);
  }

  void read(KafkaTopics topics) {
    boolean whole =
        Backlog.read(
            topics,
            since,
            (envelope, batch, sentAt) -> {
              take(envelope, batch);
              return true;
            });
    moved |= !whole;
  }

  void take(Envelope envelope, Batch batch) {
    last = envelope.closes() ? envelope.mark() : last;
    streamed = batch.shape();
    moved |= envelope.start() != null || !isSame(batch.shape());
    for (Change change : moved ? List.<Change>of() : batch.changes()) {
      if (change instanceof Change.Begin begin) {
        replayed = since.position().contains(begin.origin(), begin.number());
      } else if (change instanceof Change.Copied copied && batch.shape().merge() != null) {
        touch(copied.row());
      } else if (change instanceof Change.Logged logged && !replayed) {
        take(logged);
      }
    }
  }

  /** Whether more happened than keys can tell, such as a new copy or a schema change. */
  boolean hasMoved() {
    return moved;
  }

  /** The end of the last whole transaction. */
  Mark last() {
    return last;
  }

  /** The names of the key columns in the last record. */
  List<String> streamedKey() {
    return keyNames(streamed);
  }

  boolean hasCascades() {
    return cascadeCount > 0;
  }

  /**
   * Takes a row of the snapshot. No cascade changes a key, so the first to reach a row is enough.
   */
  void noteIfCascaded(@Nullable Object[] row) {
    if (cascades.entrySet().stream()
        .anyMatch(key -> key.getValue().contains(Change.cellsAt(row, key.getKey())))) {
      touch(row);
    }
  }

  /** Counts the writes to a key. It must be asked of rising hashes. */
  LongUnaryOperator writes() {
    Merge merge = new Merge(keys.runs());
    return key -> {
      long writes = 0;
      for (; merge.hasEntry() && merge.high() <= key; merge.take()) {
        writes += merge.high() == key ? 1 : 0;
      }
      return writes;
    };
  }

  private void take(Change.Logged change) {
    if (change instanceof Change.Insert insert) {
      touch(insert.row());
    } else if (change instanceof Change.Update update) {
      touch(update.before());
      touch(update.after());
    } else if (change instanceof Change.Delete delete) {
      touch(delete.before());
    } else if (change instanceof Change.Cascade cascade && ++cascadeCount <= MAX_CASCADES) {
      List<Integer> places = cascade.places();
      cascades
          .computeIfAbsent(places, _ -> new HashSet<>())
          .add(Change.cellsAt(cascade.match(), places));
    } else {
      moved = true;
    }
  }

  private synchronized void touch(@Nullable Object[] row) {
    keys.add(hashes.key(row), 0, 0);
  }

  /** Column ids differ, since the source keeps them through schema changes. */
  private boolean isSame(TableShape other) {
    Function<Column, Object> plain = column -> List.of(column.name(), column.type());
    return other.columns().stream()
            .map(plain)
            .toList()
            .equals(shape.columns().stream().map(plain).toList())
        && keyNames(other).equals(keyNames(shape));
  }

  private static List<String> keyNames(TableShape of) {
    return of.key().stream().map(id -> of.columns().get(of.indexOf(id)).name()).toList();
  }

  @Override
  public void close() {
    keys.close();
  }
}
