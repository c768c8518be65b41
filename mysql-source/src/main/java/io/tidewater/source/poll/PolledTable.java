package io.tidewater.source.poll;

import com.google.common.collect.Comparators;
import com.google.common.hash.HashCode;
import io.tidewater.format.SourceStatus;
import io.tidewater.format.SourceStatus.State;
import io.tidewater.source.copy.CopyProgress;
import io.tidewater.source.copy.Database;
import io.tidewater.source.journal.Checkpoint;
import io.tidewater.source.outbox.TableStream;
import io.tidewater.source.value.RowMapping;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a sync runs, and whether it reads all rows. A run that fails stops this sync alone,
 * until one succeeds.
 */
final class PolledTable {
  private static final Logger LOG = LoggerFactory.getLogger(PolledTable.class);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);

  private final Poller.Context context;
  private final Sync sync;
  private final TableStream stream;
  private Checkpoint.@Nullable Polled last;
  private @Nullable HashCode lastRows;
  private @Nullable PollRun run;
  private @Nullable CompletableFuture<String> describing;
  private Instant due;
  private boolean requested;
  private boolean outdated;
  private String copyReason = "";
  private String failure = "";
  private int failures;

  PolledTable(Poller.Context context, Sync sync, Checkpoint.@Nullable Table state, Instant now) {
    this.context = context;
    this.sync = sync;
    this.stream = context.outbox().stream(sync.name());
    this.last = state == null ? null : state.polled();
    this.requested = state != null && state.requested();
    this.due =
        last == null || requested || isInDoubt(last)
            ? now
            : sync.schedule().after(Instant.ofEpochMilli(last.runMillis()));
    this.outdated = true;
  }

  void request(Instant now) {
    requested = true;
    due = now;
  }

  /** Has its definition looked at. If that has changed, it runs at once. */
  void refresh() {
    outdated = true;
  }

  void remind() {
    if (last != null && !isInDoubt(last)) {
      stream.remind();
    }
  }

  Instant due() {
    return due;
  }

  boolean hasWork(Instant now) {
    return run != null || describing != null || outdated || !now.isBefore(due);
  }

  void tick(Instant now) {
    if (describing != null && describing.isDone()) {
      context.copiers().release();
      String found = describing.join();
      describing = null;
      due = last != null && failure.isEmpty() && !found.equals(last.definition()) ? now : due;
    }
    if (run != null) {
      advance(run, now);
    } else if (describing == null && context.copiers().hasRoom()) {
      if (!now.isBefore(due)) {
        outdated = false;
        due = sync.schedule().after(now);
        run = new PollRun(context, sync, last, lastRows, wholeReason(now), requested, now);
      } else if (outdated) {
        outdated = false;
        context.copiers().reserve();
        // A run will meet the fault too, and report it.
        describing =
            context
                .copiers()
                .start(() ->
                    PollRun.definition(
                        sync, new RowMapping(context.polls().describe(sync), context.types())))
                .exceptionally(fault -> "");
      }
    }
  }

  Checkpoint.Table state() {
    return new Checkpoint.Table(
        sync.name(), stream.last(), null, "it was polled before", requested, last);
  }

  SourceStatus.Table status(Instant now) {
    SourceStatus.Sync runs =
        new SourceStatus.Sync(
            last == null ? SourceStatus.UNKNOWN : last.runMillis(),
            last == null ? SourceStatus.UNKNOWN : last.rows(),
            due.toEpochMilli());
    if (failure.isEmpty() && run != null && !run.reason().isEmpty()) {
      CopyProgress progress = run.progress();
      return new SourceStatus.Table(
          sync.name(),
          stream.topic(),
          State.COPYING,
          run.reason(),
          progress.rows(),
          progress.estimatedRows(),
          progress.secondsLeft(now),
          runs);
    }
    State state =
        !failure.isEmpty()
            ? State.FAILED
            : last == null || isInDoubt(last) ? State.WAITING : State.STREAMING;
    return new SourceStatus.Table(
        sync.name(),
        stream.topic(),
        state,
        failure.isEmpty() ? copyReason : failure,
        0,
        SourceStatus.UNKNOWN,
        SourceStatus.UNKNOWN,
        runs);
  }

  /** Tells the sink, and returns its last status. */
  SourceStatus.Table drop() {
    cancel();
    stream.abort();
    stream.dropped();
    stream.disown();
    return new SourceStatus.Table(
        sync.name(),
        stream.topic(),
        State.DROPPED,
        "it was dropped",
        0,
        SourceStatus.UNKNOWN,
        SourceStatus.UNKNOWN);
  }

  void cancel() {
    if (run != null) {
      run.cancel();
      run = null;
    }
    if (describing != null) {
      context.copiers().release();
      describing = null;
    }
  }

  /** A later copy was started, so the sink takes nothing more that builds on this one. */
  private boolean isInDoubt(Checkpoint.Polled state) {
    return !state.generation().equals(stream.generation());
  }

  private String wholeReason(Instant now) {
    if (requested) {
      return "recopy.tables names it";
    }
    if (last == null || isInDoubt(last)) {
      return last == null ? "it is new to the source" : "its last copy did not end";
    }
    if (!sync.byCursor()) {
      return "its full refresh is due";
    }
    boolean reconciles =
        !sync.reconcile().isZero()
            && now.toEpochMilli() - last.wholeMillis() >= sync.reconcile().toMillis();
    return reconciles || Cursors.needsWholeRun(last.cursor(), sync.lookback(), now)
        ? "its reconciliation is due"
        : "";
  }

  private void advance(PollRun current, Instant now) {
    try {
      current
          .advance(now)
          .ifPresent(state -> {
            LOG.info(
                "Synced {}: {} rows read{}",
                sync.name(),
                state.rows(),
                current.reason().isEmpty() ? "" : ", all because " + current.reason());
            copyReason = current.reason().isEmpty() ? copyReason : current.reason();
            last = state;
            lastRows = current.rows();
            run = null;
            requested = false;
            failure = "";
            failures = 0;
          });
    } catch (CancellationException stopping) {
      throw stopping;
    } catch (RuntimeException e) {
      cancel();
      stream.abort();
      failure =
          e instanceof Database.Busy
              ? "Cannot read " + sync.name() + ": " + e.getMessage()
              : String.valueOf(e.getMessage());
      due =
          Comparators.min(
              sync.schedule().after(now),
              now.plus(FIRST_PAUSE.multipliedBy(1L << Math.min(failures++, 20))));
      LOG.error("The sync stops until {}: {}", due, failure);
    }
  }
}
