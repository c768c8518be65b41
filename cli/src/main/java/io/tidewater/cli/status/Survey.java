package io.tidewater.cli.status;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import io.tidewater.cli.connect.Cluster;
import io.tidewater.cli.print.JsonRows;
import io.tidewater.cli.print.Texts;
import io.tidewater.cli.read.Backlog;
import io.tidewater.cli.read.IcebergTables;
import io.tidewater.cli.read.KafkaTopics;
import io.tidewater.format.Change;
import io.tidewater.format.PositionText;
import io.tidewater.format.SourceStatus;
import io.tidewater.format.TableName;
import io.tidewater.sink.commit.StoredProgress;
import io.tidewater.sink.stream.Progress;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Puts together what the source says of each table, what waits in Kafka, and what Iceberg has. */
final class Survey {
  private static final Duration SILENCE = Duration.ofSeconds(30);

  /** What a load found, and where the table's topic ended just before it. */
  private record Loaded(
      @Nullable Progress progress, @Nullable Instant committedAt, long topicEnd) {}

  /** The time of the first record that a table lacks, and whether that follows its last. */
  private record Waiting(Optional<Instant> since, boolean whole) {}

  private final KafkaTopics topics;
  private final String heartbeatTopic;
  private final IcebergTables iceberg;
  private final Duration maxLag;
  // Catalog calls are billed, so a table that had caught up is loaded again only after a new
  // record.
  private final Map<TableName, Loaded> caughtUp = new ConcurrentHashMap<>();

  Survey(KafkaTopics topics, String heartbeatTopic, IcebergTables iceberg, Duration maxLag) {
    this.topics = topics;
    this.heartbeatTopic = heartbeatTopic;
    this.iceberg = iceberg;
    this.maxLag = maxLag;
  }

  Overview take(List<Cluster.Part> parts) {
    List<String> problems = new ArrayList<>();
    parts.stream()
        .filter(part -> !part.state().equals("running"))
        .forEach(part -> problems.add(part.name() + " is " + part.state() + ". " + part.cause()));
    SourceStatus status = topics.status(heartbeatTopic).orElse(null);
    if (status == null) {
      problems.add(
          "The source has not reported on topic "
              + heartbeatTopic
              + " yet. See that it is deployed and running.");
      return new Overview(parts, null, List.of(), problems);
    }
    Instant now = Instant.now();
    Instant heard = Instant.ofEpochMilli(status.sentMillis());
    boolean silent = heard.plus(SILENCE).isBefore(now);
    if (silent) {
      problems.add(
          "The source has not reported for "
              + Texts.duration(age(heard, now))
              + ". See its task's state and its log.");
    }
    // A source that has stopped falls behind without saying so.
    Instant streamed = (silent ? heard : now).minusMillis(status.behindMillis());
    if (!silent && status.behindMillis() > maxLag.toMillis()) {
      problems.add("The source is " + Texts.duration(age(streamed, now)) + " behind MySQL.");
    }
    Map<TableName, Loaded> loaded = load(status.tables());
    List<Overview.Table> tables = new ArrayList<>();
    for (SourceStatus.Table table : status.tables()) {
      tables.add(judge(table, requireNonNull(loaded.get(table.name())), streamed, now, problems));
    }
    tables.sort(Comparator.comparing(Overview.Table::table));
    return new Overview(
        parts,
        new Overview.Source(
            PositionText.of(status.position()), age(streamed, now), age(heard, now)),
        tables,
        problems);
  }

  private Map<TableName, Loaded> load(List<SourceStatus.Table> tables) {
    Map<TableName, Long> ends = new HashMap<>();
    tables.forEach(
        table -> ends.put(table.name(), table.topic().isEmpty() ? 0 : topics.end(table.topic())));
    Map<TableName, Loaded> loaded = new ConcurrentHashMap<>();
    iceberg.forEach(
        List.copyOf(ends.keySet()),
        name -> {
          long end = requireNonNull(ends.get(name));
          Loaded known = caughtUp.remove(name);
          loaded.put(name, known != null && known.topicEnd == end ? known : load(name, end));
        });
    return loaded;
  }

  private Loaded load(TableName name, long topicEnd) {
    Optional<IcebergTables.Version> version = iceberg.load(name);
    return new Loaded(
        version.map(IcebergTables.Version::progress).orElse(null),
        version
            .map(found -> StoredProgress.committedMillis(found.metadata()))
            .map(Instant::ofEpochMilli)
            .orElse(null),
        topicEnd);
  }

  private Overview.Table judge(
      SourceStatus.Table table,
      Loaded loaded,
      Instant streamed,
      Instant now,
      List<String> problems) {
    Progress progress =
        loaded.progress != null && loaded.progress.topic().equals(table.topic())
            ? loaded.progress
            : null;
    Waiting waiting =
        progress == null ? firstSent(table.topic(), loaded.topicEnd) : oldestWaiting(progress);
    if (progress != null && waiting.whole && waiting.since.isEmpty()) {
      caughtUp.put(table.name(), loaded);
    }
    double lag = age(Comparators.min(streamed, waiting.since.orElse(streamed)), now);
    boolean live = progress != null && progress.phase() == Progress.Phase.LIVE;
    String state =
        switch (table.state()) {
          case WAITING -> "waiting";
          case COPYING -> "copying";
          case REPAIR_PENDING -> "repair pending";
          case DROPPED -> "dropped";
          case FAILED -> "failed";
          case STREAMING ->
              !waiting.whole
                  ? "broken"
                  : lag > maxLag.toSeconds()
                      ? "behind"
                      : !live ? "copying" : table.sync() == null ? "streaming" : "synced";
        };
    SourceStatus.Sync sync = table.sync();
    if (state.equals("failed")) {
      problems.add(table.reason());
    } else if (state.equals("broken")) {
      problems.add(
          "Records of " + table.name() + " are missing from its topic. Run tidewater resync.");
    } else if (lag > maxLag.toSeconds() && !state.equals("copying") && !state.equals("dropped")) {
      problems.add(table.name() + " is " + Texts.duration(lag) + " behind MySQL.");
    }
    return new Overview.Table(
        table.name().toString(),
        state,
        progress == null ? null : lag,
        loaded.committedAt == null ? null : time(loaded.committedAt.toEpochMilli()),
        state.equals("copying") || state.equals("waiting") || state.equals("repair pending")
            ? new Overview.Copy(
                table.reason(),
                table.copiedRows(),
                known(table.estimatedRows()),
                known(table.secondsLeft()))
            : null,
        sync == null
            ? null
            : new Overview.Sync(
                sync.lastRunMillis() < 0 ? null : time(sync.lastRunMillis()),
                known(sync.rows()),
                time(sync.nextRunMillis())));
  }

  private static String time(long millis) {
    return Instant.ofEpochMilli(millis).truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private Waiting firstSent(String topic, long end) {
    List<Instant> first = new ArrayList<>();
    topics.read(topic, 0, end, record -> !first.add(Instant.ofEpochMilli(record.timestamp())));
    return new Waiting(first.stream().findFirst(), true);
  }

  /** When MySQL committed the first change that the table lacks. */
  private Waiting oldestWaiting(Progress progress) {
    List<Instant> first = new ArrayList<>();
    boolean whole =
        Backlog.read(
            topics,
            progress,
            (envelope, batch, sentAt) -> {
              first.add(
                  Iterables.getFirst(batch.changes(), null) instanceof Change.Begin begin
                      ? JsonRows.instant(begin.micros())
                      : sentAt);
              return false;
            });
    return new Waiting(first.stream().findFirst(), whole);
  }

  private static @Nullable Long known(long number) {
    return number < 0 ? null : number;
  }

  private static double age(Instant then, Instant now) {
    return Math.max(0, Duration.between(then, now).toMillis()) / 1e3;
  }
}
