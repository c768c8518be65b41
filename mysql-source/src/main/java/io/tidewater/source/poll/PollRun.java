package io.tidewater.source.poll;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.tidewater.format.Change;
import io.tidewater.format.CopyStart;
import io.tidewater.format.Jobs;
import io.tidewater.format.Json;
import io.tidewater.format.TableShape;
import io.tidewater.format.batch.RowBytes;
import io.tidewater.source.copy.CopyProgress;
import io.tidewater.source.copy.ExactCopy;
import io.tidewater.source.journal.Checkpoint;
import io.tidewater.source.outbox.TableStream;
import io.tidewater.source.value.RowMapping;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One run of a sync. A whole run is a copy in one piece; any other sends the rows from its cursor
 * on, as one unit.
 */
final class PollRun {
  private record Opened(PollQueries.Read read, Instant at) {}

  private final Poller.Context context;
  private final Sync sync;
  private final TableStream stream;
  private final Checkpoint.@Nullable Polled last;
  private final @Nullable HashCode lastRows;
  private final boolean requested;
  private final Instant start;
  private final CopyProgress progress;
  private final CompletableFuture<Opened> opening;
  private String reason;
  private @Nullable ExactCopy copy;
  private @Nullable HashCode rows;
  private boolean cancelled;

  /**
   * Starts the query on another thread.
   *
   * @param reason why it must read all rows, or empty
   * @param lastRows the {@link #rows} of the last run
   */
  PollRun(
      Poller.Context context,
      Sync sync,
      Checkpoint.@Nullable Polled last,
      @Nullable HashCode lastRows,
      String reason,
      boolean requested,
      Instant now) {
    this.context = context;
    this.sync = sync;
    this.stream = context.outbox().stream(sync.name());
    this.last = last;
    this.lastRows = lastRows;
    this.reason = reason;
    this.requested = requested;
    this.start = now;
    this.progress = new CopyProgress(sync.name(), 0, now);
    context.copiers().reserve();
    this.opening =
        context
            .copiers()
            .start(() ->
                new Opened(
                    context
                        .polls()
                        .open(
                            sync,
                            table -> new RowMapping(table, context.types()),
                            mapping ->
                                last != null && reason.isEmpty() && isAsBefore(mapping)
                                    ? last.cursor().from()
                                    : ""),
                    Instant.now()));
  }

  /** What a cursor relies on: a change to it may have changed any row. */
  static String definition(Sync sync, RowMapping mapping) {
    return Hashing.sha256()
        .hashString(
            Json.write(
                List.of(
                    mapping.table().columns(),
                    mapping.shape().merging(sync.merge()),
                    mapping.fingerprint(),
                    sync.query(),
                    sync.cursor())),
            UTF_8)
        .toString()
        .substring(0, 24);
  }

  /** Why it reads all rows, or empty. */
  String reason() {
    return reason;
  }

  CopyProgress progress() {
    return progress;
  }

  /** A hash of the rows that a cursor gave, if they were few. */
  @Nullable HashCode rows() {
    return rows;
  }

  /** Sends what has been read. Returns the sync's new state once that is all. */
  Optional<Checkpoint.Polled> advance(Instant now) {
    if (!opening.isDone()) {
      return Optional.empty();
    }
    Opened opened = Jobs.await(opening);
    ExactCopy reading = copy != null ? copy : begin(opened.read);
    List<Change.Copied> read = new ArrayList<>();
    reading.collect(now, row -> read.add(new Change.Copied(row, start.toEpochMilli() * 1000)));
    if (reason.isEmpty() && reading.isFinished() && progress.rows() == 0) {
      rows = hash(opened.read.mapping(), read);
    }
    for (Change.Copied row : read) {
      progress.count();
      if (!reason.isEmpty()) {
        stream.add(row);
      } else if (rows == null || !rows.equals(lastRows)) {
        stream.addToRun(row);
      }
    }
    if (!reading.isFinished()) {
      return Optional.empty();
    }
    if (reason.isEmpty()) {
      stream.endRun();
    } else {
      stream.add(new Change.CopyEnd());
    }
    return Optional.of(state(opened));
  }

  void cancel() {
    if (copy != null) {
      copy.cancel();
    } else if (!cancelled) {
      context.copiers().release();
      var unused = opening.thenAccept(opened -> opened.read.close());
    }
    cancelled = true;
  }

  private ExactCopy begin(PollQueries.Read read) {
    TableShape shape = read.mapping().shape().merging(sync.merge());
    if (reason.isEmpty() && !isAsBefore(read.mapping())) {
      reason = "its columns or its settings have changed";
    }
    context.copiers().release();
    ExactCopy started = new ExactCopy(context.copiers(), read, read.mapping(), progress);
    copy = started;
    if (reason.isEmpty()) {
      stream.resume(shape);
    } else {
      stream.startGeneration(shape, new CopyStart(true, requested, reason));
    }
    return started;
  }

  private boolean isAsBefore(RowMapping mapping) {
    return last != null && last.definition().equals(definition(sync, mapping));
  }

  private Checkpoint.Polled state(Opened opened) {
    PollQueries.Read read = opened.read;
    Checkpoint.Cursor cursor =
        last != null && isAsBefore(read.mapping()) && !requested ? last.cursor() : Cursors.START;
    if (sync.byCursor()) {
      cursor =
          Sync.isTime(read.mapping().table().column(sync.cursor()).type())
              ? Cursors.afterTime(cursor, read.high())
              : Cursors.afterId(
                  cursor, read.high(), sync.lookback(), start, opened.at, read.from().isEmpty());
    }
    return new Checkpoint.Polled(
        stream.generation(),
        definition(sync, read.mapping()),
        start.toEpochMilli(),
        progress.rows(),
        last == null || !reason.isEmpty() ? start.toEpochMilli() : last.wholeMillis(),
        cursor);
  }

  private static HashCode hash(RowMapping mapping, List<Change.Copied> read) {
    RowBytes bytes = new RowBytes(mapping.shape().types());
    Hasher hasher = Hashing.sha256().newHasher();
    read.forEach(row -> hasher.putBytes(bytes.write(row.row())));
    return hasher.hash();
  }
}
