package io.tidewater.cli.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tidewater.cli.print.Screen;
import io.tidewater.cli.read.IcebergTables;
import io.tidewater.cli.read.KafkaTopics;
import io.tidewater.cli.read.MySqlTables;
import io.tidewater.format.Mark;
import io.tidewater.format.Position;
import io.tidewater.format.SourceStatus;
import io.tidewater.format.TableName;
import io.tidewater.sink.stream.Progress;
import io.tidewater.source.config.SourceConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Waits for the connectors to reach a point. Kafka is asked only once there is a need. */
final class CatchUp implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(500);

  private final SourceConfig source;
  private final MySqlTables mysql;
  private final IcebergTables iceberg;
  private final Screen screen;
  private final Duration lastChance;
  private Duration patience;
  private @Nullable KafkaTopics topics;

  CatchUp(
      SourceConfig source,
      MySqlTables mysql,
      IcebergTables iceberg,
      Duration commitInterval,
      @Nullable Duration wait,
      Screen screen) {
    this.source = source;
    this.mysql = mysql;
    this.iceberg = iceberg;
    this.patience = wait != null ? wait : commitInterval.plusMinutes(1);
    this.lastChance = wait != null ? wait : commitInterval.plusSeconds(10);
    this.screen = screen;
  }

  KafkaTopics topics() {
    if (topics == null) {
      topics = new KafkaTopics(source.historyClient("consumer"));
    }
    return topics;
  }

  /** The tables that the source takes to be there. */
  List<TableName> followed() {
    return topics().status(source.heartbeatTopic()).stream()
        .flatMap(status -> status.tables().stream())
        .filter(table -> table.state() != SourceStatus.State.DROPPED)
        .map(SourceStatus.Table::name)
        .toList();
  }

  /** Returns once the table's topic has all that MySQL has done to it by now. */
  void awaitSource(TableName table, String topic) {
    Predicate<Position> reached = mysql.now();
    await(
        table,
        "the source to reach the end of the binlog, with no copy or repair of this table left",
        () ->
            topics()
                .status(source.heartbeatTopic())
                .filter(status -> reached.test(status.position()))
                .flatMap(status ->
                    status.tables().stream().filter(one -> one.name().equals(table)).findFirst())
                .filter(one ->
                    one.state() == SourceStatus.State.STREAMING && one.topic().equals(topic)));
  }

  /** Waits for a run of a polled table that begins from now on, if one is due in time. */
  void awaitRun(TableName table) {
    Instant now = Instant.now();
    Supplier<Optional<SourceStatus.Table>> look =
        () ->
            topics().status(source.heartbeatTopic()).stream()
                .flatMap(status -> status.tables().stream())
                .filter(one -> one.name().equals(table) && one.sync() != null)
                .findFirst();
    SourceStatus.Table first = await(table, "the source to report on it", look);
    if (first.state() == SourceStatus.State.FAILED) {
      throw new Unsettled("Its sync fails. " + first.reason());
    }
    if (requireNonNull(first.sync()).nextRunMillis()
        < now.plus(patience.dividedBy(2)).toEpochMilli()) {
      await(
          table,
          "its next run",
          () ->
              look.get()
                  .filter(one -> requireNonNull(one.sync()).lastRunMillis() >= now.toEpochMilli()));
    }
  }

  /** Returns the table once its copy has been committed, and all records up to a mark. */
  IcebergTables.Version awaitSink(TableName table, Mark mark) {
    return await(
        table,
        mark.equals(Mark.NONE)
            ? "the sink to commit its copy"
            : "the sink to commit changes that are in Kafka",
        () ->
            iceberg
                .load(table)
                .filter(version ->
                    version.progress() != null
                        && version.progress().phase() == Progress.Phase.LIVE
                        && version.progress().mark().compareTo(mark) >= 0));
  }

  private <T> T await(TableName table, String what, Supplier<Optional<T>> look) {
    Instant deadline = Instant.now().plus(patience);
    for (; ; Uninterruptibles.sleepUninterruptibly(PAUSE)) {
      Optional<T> found = look.get();
      if (found.isPresent()) {
        return found.get();
      }
      if (Instant.now().isAfter(deadline)) {
        // A connector that has stopped must not cost the whole wait for each of its tables.
        patience = lastChance;
        throw new Unsettled(
            "Waited in vain for " + what + ". See tidewater status, or give a longer --wait.");
      }
      screen.note(() -> table + ": waiting for " + what);
    }
  }

  @Override
  public void close() {
    if (topics != null) {
      topics.close();
    }
  }
}
