package io.tidewater.sink.stream;

import io.tidewater.format.Change;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A table that one writer has loaded: its changes so far, the timer, and the commits. */
public final class OpenTable implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(OpenTable.class);

  private final TableName table;
  private final TableStore store;
  private final Committer committer;
  private final InstantSource clock;
  private final Timer timer;
  private final TableStats stats;
  private final boolean hadRows;
  private Tally tally = new Tally();
  private @Nullable Progress committed;

  public OpenTable(TableWriter.Context context, TableName table, TableStats stats) {
    this.table = table;
    this.stats = stats;
    this.store = context.stores().apply(table);
    this.committer = new Committer(table, store, context.patience(), stats);
    this.clock = context.patience().clock();
    this.timer = new Timer(context.commitInterval(), clock.instant());
    TableStore.Stored stored = context.patience().retry("load the table", table, store::load);
    this.committed = stored.progress();
    this.hadRows = stored.hasRows();
    stats.measured(store.footprint());
  }

  public TableStore store() {
    return store;
  }

  public @Nullable Progress committed() {
    return committed;
  }

  /** Whether it had rows when it was loaded. */
  public boolean hadRows() {
    return hadRows;
  }

  public void replace(TableShape shape, boolean exactCopy) {
    store.replace(shape, exactCopy);
    tally = new Tally();
  }

  public void apply(TableShape shape, List<Change> changes) {
    stats.waitsSince(Instant.EPOCH.plus(tally.add(changes), ChronoUnit.MICROS));
    store.apply(shape, changes);
  }

  /** Starts the timer, unless it is running. */
  public void changed(Instant sentAt) {
    timer.changed(sentAt, clock.instant());
  }

  public boolean isDue() {
    return timer.isDue(clock.instant(), tally.total(), stats.lag());
  }

  public void commit(Progress progress) {
    Instant start = clock.instant();
    committer.commit(committed, progress);
    committed = progress;
    timer.committed(start, clock.instant());
    Duration took = Duration.between(start, clock.instant());
    TableStore.Footprint footprint = store.footprint();
    stats.measured(footprint);
    stats.committed(tally, took);
    LOG.info(
        "Committed {} in {} ms: {}; lag {} ms; {}; {} data and {} delete files; offset {}",
        table,
        took.toMillis(),
        tally,
        stats.commits().lastLag().toMillis(),
        progress.phase().label(),
        footprint.dataFiles(),
        footprint.deleteFiles(),
        Objects.requireNonNullElse(progress.offsets(), progress.offset()));
    tally = new Tally();
  }

  /** Lets upkeep commit what it has ready. */
  public void tidy() {
    if (committed != null && store.isTidying()) {
      store.tidy(committed);
      stats.measured(store.footprint());
    }
  }

  public void discard() {
    store.discard();
    tally = new Tally();
  }

  @Override
  public void close() {
    try {
      store.close();
    } catch (RuntimeException e) {
      LOG.warn("Cannot close an uncommitted file of {}: {}", table, e.toString());
    }
  }
}
