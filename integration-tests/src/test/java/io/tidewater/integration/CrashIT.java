package io.tidewater.integration;

import static io.tidewater.integration.Observed.rowsSentToSource;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.kafka.Worker;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Kills the worker during a copy and again while it streams, under writes that never pause. */
@ExtendWith(SharedSandbox.class)
class CrashIT {
  private static final int SNAPSHOTS_BETWEEN_EVENTS = 3;

  @ParameterizedTest(name = "{0} key")
  @EnumSource
  void survivesKillsWithGtids(Bank.Key key, Sandbox sandbox) throws IOException {
    survivesKills(sandbox, key);
  }

  @ParameterizedTest(name = "{0} key")
  @EnumSource
  void survivesKillsWithoutGtids(Bank.Key key, @SharedSandbox.WithoutGtids Sandbox sandbox)
      throws IOException {
    survivesKills(sandbox, key);
  }

  private static void survivesKills(Sandbox sandbox, Bank.Key key) throws IOException {
    Worker worker = sandbox.worker();
    // Each kind of restart gets the empty disk with some of the keys.
    boolean wipeDuringCopy = key == Bank.Key.TEXT;
    try (Pipeline pipeline = Pipeline.fresh(sandbox, "crash").patience(Duration.ofMinutes(3));
        Bank bank = new Bank(sandbox.mysql(), pipeline, key)) {
      long atStart = rowsSentToSource(pipeline);
      pipeline.source("copy.chunk.rows", "20").source("copy.threads", "2").deploy();
      pipeline.await(
          "half of the copy", () -> rowsSentToSource(pipeline) - atStart > Bank.ACCOUNTS / 2);
      worker.kill();
      long atKill = rowsSentToSource(pipeline);
      restart(worker, wipeDuringCopy);
      assertThat(atKill - atStart).as("rows read before the kill").isLessThan(Bank.ACCOUNTS);

      pipeline.await("the end of the copy", () -> isWhole(pipeline));
      assertThat(rowsSentToSource(pipeline) - atKill)
          .as("rows read after the kill; starting over would read them all")
          .isLessThan(Bank.ACCOUNTS);

      awaitMoreSnapshots(pipeline);
      worker.kill();
      restart(worker, !wipeDuringCopy);
      awaitMoreSnapshots(pipeline);
      bank.stopWriting();
      pipeline.awaitEqual();

      Table table = pipeline.table(Bank.TABLE).orElseThrow();
      assertThat(
              snapshots(pipeline).stream()
                  .map(snapshot -> Bank.Totals.of(table, snapshot))
                  .dropWhile(totals -> totals.rows() < Bank.ACCOUNTS))
          .as("totals of each snapshot from the end of the copy on")
          .hasSizeGreaterThan(2 * SNAPSHOTS_BETWEEN_EVENTS)
          .containsOnly(Bank.INVARIANT);
      pipeline.discard();
    }
  }

  private static void restart(Worker worker, boolean emptyDisk) throws IOException {
    if (emptyDisk) {
      worker.wipeDisk();
    }
    worker.start();
  }

  private static boolean isWhole(Pipeline pipeline) {
    return pipeline
        .table(Bank.TABLE)
        .filter(
            table ->
                table.currentSnapshot() != null
                    && Bank.Totals.of(table, table.currentSnapshot()).rows() >= Bank.ACCOUNTS)
        .isPresent();
  }

  private static void awaitMoreSnapshots(Pipeline pipeline) {
    int wanted = snapshots(pipeline).size() + SNAPSHOTS_BETWEEN_EVENTS;
    pipeline.await("more commits", () -> snapshots(pipeline).size() >= wanted);
  }

  private static List<Snapshot> snapshots(Pipeline pipeline) {
    return ImmutableList.sortedCopyOf(
        Comparator.comparingLong(Snapshot::sequenceNumber),
        pipeline.table(Bank.TABLE).orElseThrow().snapshots());
  }
}
