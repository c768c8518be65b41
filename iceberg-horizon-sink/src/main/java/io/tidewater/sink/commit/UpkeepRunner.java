package io.tidewater.sink.commit;

import io.tidewater.format.Jobs;
import io.tidewater.format.TableName;
import io.tidewater.sink.catalog.LeanRestCatalog;
import io.tidewater.sink.delta.Delta;
import io.tidewater.sink.delta.LiveFiles;
import io.tidewater.sink.files.TableFile;
import io.tidewater.sink.storage.TableStorage;
import io.tidewater.sink.stream.Progress;
import io.tidewater.sink.stream.Rewind;
import io.tidewater.sink.tables.TableSettings;
import io.tidewater.sink.upkeep.Cleanup;
import io.tidewater.sink.upkeep.Compaction;
import io.tidewater.sink.upkeep.CompactionPlan;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one table tidy: runs one job at a time in the background, and commits compactions on the
 * writer's thread. A job's failure never stops the table.
 */
final class UpkeepRunner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(UpkeepRunner.class);
  // Shared by all tasks in the worker, as its cores and its heap are.
  private static final Semaphore JOBS =
      new Semaphore(Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() / 4)), true);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMinutes(5);
  private static final Duration FIRST_SWEEP = Duration.ofHours(1);

  private final Workplace workplace;
  private final TableName name;
  private final TableSettings.Upkeep upkeep;
  private final PinnedTable table;
  private final LiveFiles live;
  private @Nullable CompletableFuture<Optional<Compaction>> job;
  private volatile boolean closed;
  private Instant notBefore = Instant.MIN;
  private Instant nextSweep;
  private int commitsToExpiry;

  UpkeepRunner(Workplace workplace, TableName name, PinnedTable table, LiveFiles live) {
    this.workplace = workplace;
    this.name = name;
    this.upkeep = workplace.destination().settings(name).upkeep();
    this.table = table;
    this.live = live;
    this.nextSweep = now().plus(FIRST_SWEEP);
  }

  /** With these, each commit merges manifests, and the catalog removes old metadata files. */
  Map<String, String> properties(TableMetadata base) {
    Map<String, String> properties = new HashMap<>();
    if (upkeep.compacts()) {
      properties.put(TableProperties.MANIFEST_MIN_MERGE_COUNT, "16");
    }
    if (upkeep.deletes() && base.propertyAsBoolean(TableProperties.GC_ENABLED, true)) {
      properties.put(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true");
    }
    properties.keySet().removeAll(base.properties().keySet());
    return properties;
  }

  boolean isBusy() {
    return job != null;
  }

  /**
   * To be called after a commit of changes. No other writer can then commit a file that it wrote
   * before.
   */
  void committed() {
    commitsToExpiry--;
    if (job != null || now().isBefore(notBefore)) {
      return;
    }
    if (upkeep.deletes() && (commitsToExpiry <= 0 || now().isAfter(nextSweep))) {
      commitsToExpiry = upkeep.snapshots() / 5;
      Instant committedAt = now();
      boolean sweeps = committedAt.isAfter(nextSweep);
      nextSweep = sweeps ? committedAt.plus(Cleanup.ABANDONED_AFTER) : nextSweep;
      start(() -> {
        LeanRestCatalog.withWholeHistory(() -> clean(sweeps, committedAt));
        return Optional.empty();
      });
    } else {
      startCompaction();
    }
  }

  /** Commits a compaction that is ready, and starts the next. */
  void finish(Progress progress) {
    CompletableFuture<Optional<Compaction>> done = job;
    if (done == null || !done.isDone()) {
      return;
    }
    job = null;
    try (Compaction compaction = Jobs.await(done).orElse(null)) {
      if (compaction == null || commit(compaction, progress)) {
        startCompaction();
      }
    } catch (Rewind e) {
      throw e;
    } catch (RuntimeException e) {
      // If the commit landed after all, the writer's next one is refused, and it loads the table.
      LOG.warn("Cannot tidy {} now, and will try again: {}", name, e.toString());
      notBefore =
          now().plus(e instanceof CommitFailedException ? Duration.ZERO : PAUSE_AFTER_FAILURE);
    }
  }

  private void clean(boolean sweeps, Instant committedAt) {
    BaseTable whole = workplace.destination().load(name);
    if (whole != null
        && PropertyUtil.propertyAsBoolean(whole.properties(), TableProperties.GC_ENABLED, true)) {
      Cleanup.expireSnapshots(whole, upkeep.snapshots(), committedAt);
      if (sweeps) {
        Cleanup.removeAbandoned(whole, committedAt);
      }
    }
  }

  private void startCompaction() {
    if (!upkeep.compacts()) {
      return;
    }
    BaseTable pinned = table.view();
    List<List<TableFile>> groups =
        live.isAt(pinned) ? CompactionPlan.of(pinned, live.files()) : List.of();
    if (!groups.isEmpty()) {
      TableStorage storage = table.newStorage();
      BaseTable view = table.view(storage);
      start(() -> {
        try (storage) {
          Compaction compaction = Compaction.write(view, groups, live, () -> closed);
          try {
            storage.awaitUploads();
          } catch (RuntimeException e) {
            compaction.close();
            throw e;
          }
          return Optional.of(compaction);
        }
      });
    }
  }

  /** Returns false if the table is no longer as the compaction needs it. */
  private boolean commit(Compaction compaction, Progress progress) {
    BaseTable staged = table.view();
    live.follow(staged);
    Delta delta = compaction.delta(staged, live.files()).orElse(null);
    // A commit that failed after it landed leaves the table ahead of its writer.
    if (delta == null || !progress.equals(StoredProgress.read(name, table.metadata()))) {
      return false;
    }
    RewriteFiles update =
        PinnedTable.prepare(staged.newRewrite(), progress)
            .validateFromSnapshot(staged.currentSnapshot().snapshotId());
    delta.addTo(update);
    update.commit();
    table.awaitTurn();
    table.publish(staged);
    if (!table.isAt(staged)) {
      throw new Rewind("something else committed to it just after a compaction");
    }
    live.adoptRewrite(delta, staged.currentSnapshot().snapshotId());
    LOG.info("Compacted {}: {}", name, compaction);
    return true;
  }

  private void start(Supplier<Optional<Compaction>> work) {
    job =
        CompletableFuture.supplyAsync(
            () -> {
              JOBS.acquireUninterruptibly();
              try {
                return closed ? Optional.empty() : work.get();
              } finally {
                JOBS.release();
              }
            },
            workplace.threads().executor());
  }

  private Instant now() {
    return workplace.patience().clock().instant();
  }

  @Override
  public void close() {
    closed = true;
    if (job != null) {
      var unused = job.thenAccept(result -> result.ifPresent(Compaction::close));
    }
  }
}
