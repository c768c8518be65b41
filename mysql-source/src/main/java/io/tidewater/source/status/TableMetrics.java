package io.tidewater.source.status;

import com.google.common.collect.ImmutableMap;
import io.tidewater.format.SourceStatus;
import io.tidewater.format.SourceStatus.State;
import io.tidewater.format.metrics.MetricGroup;
import io.tidewater.format.metrics.TaskMetrics;
import java.util.Locale;
import java.util.function.ToLongFunction;

/** The metrics of one captured table. */
final class TableMetrics implements AutoCloseable {
  private final MetricGroup group;
  private volatile SourceStatus.Table table;

  TableMetrics(TaskMetrics metrics, SourceStatus.Table first, Activity activity) {
    this.table = first;
    this.group =
        metrics.group(
            "source-table",
            ImmutableMap.of("database", first.name().database(), "table", first.name().table()));
    group.text(
        "state",
        "waiting, copying, streaming, repair_pending, dropped or failed",
        () -> table.state().name().toLowerCase(Locale.ROOT));
    group.number("streaming", "1 if its records equal MySQL", () -> is(State.STREAMING));
    group.number("repair-pending", "1 if it waits for a repair", () -> is(State.REPAIR_PENDING));
    group.text("copy-reason", "The cause of the present or last copy", () -> table.reason());
    group.number("copied-rows", "The rows that this copy has sent", () -> table.copiedRows());
    group.number(
        "estimated-rows", "The rows that it may come to", () -> known(table.estimatedRows()));
    group.number(
        "copy-seconds-left", "The time that it may need", () -> known(table.secondsLeft()));
    group.number("recopies-total", "Copies after the first", () -> activity.recopies(table.name()));
    group.number(
        "sync-failed", "1 if it is polled and its last run failed", () -> is(State.FAILED));
    if (first.sync() != null) {
      group.number(
          "last-run-timestamp-seconds",
          "When the last run that succeeded began",
          () -> sync(SourceStatus.Sync::lastRunMillis) / 1e3);
      group.number("last-run-rows", "The rows that it read", () -> sync(SourceStatus.Sync::rows));
      group.number(
          "next-run-timestamp-seconds",
          "When the next run is due",
          () -> sync(SourceStatus.Sync::nextRunMillis) / 1e3);
    }
  }

  void show(SourceStatus.Table next) {
    table = next;
  }

  private double sync(ToLongFunction<SourceStatus.Sync> part) {
    SourceStatus.Sync sync = table.sync();
    return sync == null ? Double.NaN : known(part.applyAsLong(sync));
  }

  private double is(State state) {
    return table.state() == state ? 1 : 0;
  }

  private static double known(long value) {
    return value == SourceStatus.UNKNOWN ? Double.NaN : (double) value;
  }

  @Override
  public void close() {
    group.close();
  }
}
