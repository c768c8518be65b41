package io.tidewater.source.copy;

import io.tidewater.format.Change;
import io.tidewater.format.Jobs;
import io.tidewater.format.Position;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.source.copy.Database.KeyRange;
import io.tidewater.source.copy.Database.Rows;
import io.tidewater.source.schema.ColumnType.Kind;
import io.tidewater.source.schema.TableDef;
import io.tidewater.source.value.RowMapping;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies a table in key ranges, without locks or writes. Each range is read inside a window of the
 * stream, and sent when the stream reaches the window's end.
 */
public final class ChunkedCopy {
  private static final Logger LOG = LoggerFactory.getLogger(ChunkedCopy.class);
  private static final Set<Kind> UNORDERED =
      EnumSet.of(Kind.ENUM, Kind.SET, Kind.BIT, Kind.FLOAT, Kind.DOUBLE);
  private static final Set<Kind> INTEGERS =
      EnumSet.of(Kind.TINYINT, Kind.SMALLINT, Kind.MEDIUMINT, Kind.INT, Kind.BIGINT);
  private static final int MAX_FAILURES = 5;
  private static final Duration PAUSE = Duration.ofSeconds(1);
  private static final long SMALL_CHUNK_BYTES = 2 << 20;

  /** One of a split, rows and a failure, with the end of the binlog just after it was had. */
  private record Outcome(
      Optional<List<String>> split,
      @Nullable Rows rows,
      @Nullable RuntimeException failure,
      long head) {}

  private record Job(Window window, CompletableFuture<Outcome> outcome) {}

  private static final class Chunk {
    final KeyRange range;
    // Known to be small enough to read.
    boolean measured;
    @Nullable Job job;

    Chunk(KeyRange range, boolean measured) {
      this.range = range;
      this.measured = measured;
    }
  }

  private final Copiers copiers;
  private final CopyProgress progress;
  // What is still to be sent, in key order.
  private final List<Chunk> chunks = new ArrayList<>();
  private int rows;
  private boolean counted;
  // Whether the last chunk had a row for most of the whole numbers in its range.
  private boolean dense;
  private int failures;
  private Instant notBefore = Instant.MIN;

  /** Starts after a key, or with none at the beginning. */
  public ChunkedCopy(Copiers copiers, List<String> cursor, CopyProgress progress) {
    this.copiers = copiers;
    this.progress = progress;
    this.rows = copiers.chunkRows();
    chunks.add(new Chunk(new KeyRange(cursor, List.of()), false));
  }

  /** Whether MySQL walks the key by its index, in an order that comparisons with bounds share. */
  public static boolean canWalk(TableDef table) {
    return table.keyed()
        && !table.key().prefixed()
        && table.keyColumns().stream()
            .noneMatch(column -> UNORDERED.contains(column.type().kind()));
  }

  public boolean isFinished() {
    return chunks.isEmpty();
  }

  /** The key up to which all has been sent. */
  public List<String> cursor() {
    return chunks.get(0).range.after();
  }

  /** Takes each change that the stream sends for the table. */
  public void observe(Change.Logged change) {
    for (Chunk chunk : chunks) {
      if (chunk.job == null) {
        continue;
      }
      Window window = chunk.job.window;
      if (change instanceof Change.Insert insert) {
        window.changed(insert.row());
      } else if (change instanceof Change.Update update) {
        window.changed(update.before());
        window.changed(update.after());
      } else if (change instanceof Change.Delete delete) {
        window.changed(delete.before());
      } else if (change instanceof Change.Cascade cascade) {
        window.cascaded(cascade);
      } else {
        window.makeVoid();
      }
    }
  }

  /** Opens one more window, if there is work. To be called between transactions. */
  public boolean startNext(RowMapping mapping, Position streamed, Instant now) {
    Chunk chunk =
        chunks.stream().filter(candidate -> candidate.job == null).findFirst().orElse(null);
    if (chunk == null || now.isBefore(notBefore) || !copiers.mayRead(now)) {
      return false;
    }
    if (dense
        && !chunk.measured
        && chunk.range.through().isEmpty()
        && !chunk.range.after().isEmpty()) {
      // So many numbers hold no more rows than that, which saves MySQL a pass to count them.
      split(
          chunk,
          Optional.of(
              List.of(
                  new BigInteger(chunk.range.after().get(0))
                      .add(BigInteger.valueOf(rows))
                      .toString())));
      return true;
    }
    counted = countsUp(mapping.table());
    Database database = copiers.database();
    Position visible = streamed.copy();
    boolean measured = chunk.measured;
    int size = rows;
    copiers.reserve();
    chunk.job =
        new Job(
            new Window(mapping.shape()),
            copiers.start(() -> {
              progress.estimate(database);
              try {
                return measured
                    ? new Outcome(
                        Optional.empty(),
                        database.read(mapping, chunk.range, visible),
                        null,
                        database.head())
                    : new Outcome(
                        database.split(mapping.table(), chunk.range, size), null, null, 0);
              } catch (RuntimeException e) {
                // A schema change may be the cause, which the stream will show.
                return new Outcome(Optional.empty(), null, e, database.head());
              }
            }));
    return true;
  }

  /** Sends the chunks whose windows have ended. To be called between transactions. */
  public void collect(
      TableName table, long coordinate, Instant now, Consumer<@Nullable Object[]> out) {
    for (Chunk chunk : List.copyOf(chunks)) {
      Job job = chunk.job;
      if (job != null && job.outcome.isDone() && Jobs.await(job.outcome).head <= coordinate) {
        chunk.job = null;
        copiers.release();
        Outcome outcome = Jobs.await(job.outcome);
        if (outcome.failure != null) {
          failed(table, outcome.failure, job.window.isVoid(), now);
        } else if (outcome.rows != null) {
          copiers.read(outcome.rows.rows().size(), now);
          send(chunk, job.window, outcome.rows, out);
        } else {
          split(chunk, outcome.split);
        }
      }
    }
  }

  public void cancel() {
    chunks.stream().filter(chunk -> chunk.job != null).forEach(chunk -> copiers.release());
    chunks.clear();
  }

  /** Any key will do as a bound, so the window does not matter. */
  private void split(Chunk chunk, Optional<List<String>> bound) {
    chunk.measured = true;
    if (bound.isPresent()) {
      int index = chunks.indexOf(chunk);
      chunks.set(index, new Chunk(new KeyRange(chunk.range.after(), bound.get()), true));
      chunks.add(index + 1, new Chunk(new KeyRange(bound.get(), chunk.range.through()), false));
    }
  }

  private void send(Chunk chunk, Window window, Rows read, Consumer<@Nullable Object[]> out) {
    Optional<List<@Nullable Object[]>> current =
        read.complete() && !window.isVoid() ? window.filter(read.rows()) : Optional.empty();
    if (current.isEmpty()) {
      // A smaller chunk fits in memory, and is read in a shorter window.
      rows = Math.max(1, Math.min(rows, read.rows().size()) / 2);
      chunk.measured = false;
      return;
    }
    dense = counted && isDense(chunk.range, read.rows().size());
    current.get().forEach(out);
    chunks.remove(chunk);
    failures = 0;
    if (read.bytes() < SMALL_CHUNK_BYTES) {
      rows = (int) Math.min(2L * rows, copiers.chunkRows());
    }
  }

  /** Whether the key is one integer, in rising order. */
  private static boolean countsUp(TableDef table) {
    return table.keyColumns().size() == 1
        && INTEGERS.contains(table.keyColumns().get(0).type().kind())
        && !table.key().descending().get(0);
  }

  private static boolean isDense(KeyRange range, int rows) {
    return !range.after().isEmpty()
        && !range.through().isEmpty()
        && new BigInteger(range.through().get(0))
                .subtract(new BigInteger(range.after().get(0)))
                .compareTo(BigInteger.valueOf(2L * rows))
            <= 0;
  }

  private void failed(TableName table, RuntimeException failure, boolean explained, Instant now) {
    if (explained) {
      return;
    }
    if (failure instanceof ReplicationException
        || (!(failure instanceof Database.Busy) && ++failures >= MAX_FAILURES)) {
      throw failure;
    }
    LOG.warn("Will read a chunk of {} again: {}", table, failure.getMessage());
    notBefore = now.plus(PAUSE);
  }
}
