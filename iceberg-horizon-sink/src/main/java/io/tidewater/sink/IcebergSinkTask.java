package io.tidewater.sink;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.tidewater.checks.ConnectSettings;
import io.tidewater.format.metrics.TaskMetrics;
import io.tidewater.sink.config.SinkConfig;
import io.tidewater.sink.records.Records;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands each topic's records to its lane. The polling thread never waits for a catalog. */
public final class IcebergSinkTask extends SinkTask {
  private static final Logger LOG = LoggerFactory.getLogger(IcebergSinkTask.class);
  private static final long QUEUE_BYTES = 32 << 20;
  private static final long POLL_MILLIS = 100;
  private static final Duration LAST_COMMITS = Duration.ofMinutes(1);

  private record Started(
      Writers writers, TableMetrics metrics, boolean pausesTables, boolean hasDeadLetters) {}

  private record Ending(Throwable cause, Instant deadline) {}

  // All by topic.
  private final Map<String, Set<Integer>> assigned = new HashMap<>();
  private final Map<String, TopicLane> lanes = new HashMap<>();
  private final Set<String> paused = new HashSet<>();
  private final Set<String> failed = new HashSet<>();
  private @Nullable Started started;
  private @Nullable Ending ending;

  @Override
  public String version() {
    return new IcebergHorizonSinkConnector().version();
  }

  @Override
  public void start(Map<String, String> settings) {
    SinkConfig config = new SinkConfig(settings);
    String connector = settings.getOrDefault("name", "");
    boolean pausesTables = SinkConfig.pausesTables(settings);
    boolean hasDeadLetters = ConnectSettings.hasDeadLetters(settings);
    started =
        new Started(
            new Writers(config, hasDeadLetters ? context.errantRecordReporter() : null),
            new TableMetrics(
                TaskMetrics.of(connector, () -> context.pluginMetrics()), connector, pausesTables),
            pausesTables,
            hasDeadLetters);
  }

  @Override
  public void open(Collection<TopicPartition> partitions) {
    partitions.forEach(partition -> numbers(partition.topic()).add(partition.partition()));
    // A table has metrics before its next record comes.
    partitions.stream()
        .filter(partition -> partition.partition() == 0)
        .forEach(partition -> lane(partition.topic()));
    // Connect remembers a pause from when this task last had the topic.
    context.resume(partitions.toArray(TopicPartition[]::new));
    context.timeout(POLL_MILLIS);
  }

  @Override
  public void put(Collection<SinkRecord> records) {
    Started running = requireNonNull(started);
    for (SinkRecord record : records) {
      // A converter that drops schemas would send every record to the dead letters.
      if (!running.hasDeadLetters || record.value() instanceof Map) {
        Records.wrongConverter(record).ifPresent(this::end);
      }
      if (ending == null) {
        lane(record.originalTopic()).add(record);
      }
    }
    running.writers.failure().ifPresent(this::end);
    lanes.forEach((topic, lane) -> {
      seek(topic, lane.service());
      lane.failure().ifPresent(cause -> tableFailed(topic, cause, running.pausesTables));
    });
    holdBack();
    if (ending != null) {
      long unfinished = lanes.values().stream().filter(lane -> !lane.finish()).count();
      if (unfinished == 0 || Instant.now().isAfter(ending.deadline)) {
        throw new ConnectException(ending.cause.getMessage(), ending.cause);
      }
    }
    // Brings put back soon even when no record comes, which is what drives the timers.
    context.timeout(POLL_MILLIS);
  }

  private void seek(String topic, Map<Integer, Long> offsets) {
    Maps.filterKeys(offsets, numbers(topic)::contains)
        .forEach((number, offset) -> context.offset(new TopicPartition(topic, number), offset));
  }

  private void tableFailed(String topic, Throwable cause, boolean pausesTables) {
    if (failed.add(topic)) {
      // After an error, such as a full heap, the other tables are not to be trusted either.
      if (pausesTables && !(cause instanceof Error)) {
        LOG.error("Paused {} until this task restarts", topic, cause);
      } else {
        end(cause);
      }
    }
  }

  /** Takes no more records, and fails the task once the other tables have committed theirs. */
  private void end(Throwable cause) {
    if (ending == null) {
      LOG.error("Will fail once the other tables have committed: {}", cause.getMessage());
      ending = new Ending(cause, Instant.now().plus(LAST_COMMITS));
    }
  }

  /** Pauses the topics that cannot go on, or have more than their share of the queue. */
  private void holdBack() {
    long busy = lanes.values().stream().filter(lane -> lane.queuedBytes() > 0).count();
    lanes.forEach((topic, lane) -> {
      if (ending != null || failed.contains(topic) || lane.queuedBytes() * busy > QUEUE_BYTES) {
        paused.add(topic);
        context.pause(partitions(topic));
      } else if (paused.remove(topic)) {
        context.resume(partitions(topic));
      }
    });
  }

  @Override
  public Map<TopicPartition, OffsetAndMetadata> preCommit(
      Map<TopicPartition, OffsetAndMetadata> consumed) {
    Map<TopicPartition, OffsetAndMetadata> durable = new HashMap<>();
    lanes.forEach((topic, lane) ->
        lane.durableOffsets()
            .forEach((number, offset) -> {
              TopicPartition partition = new TopicPartition(topic, number);
              OffsetAndMetadata reached = consumed.get(partition);
              if (reached != null && offset <= reached.offset()) {
                durable.put(partition, new OffsetAndMetadata(offset));
              }
            }));
    return durable;
  }

  @Override
  public void close(Collection<TopicPartition> partitions) {
    partitions.forEach(partition -> numbers(partition.topic()).remove(partition.partition()));
    for (TopicPartition partition : partitions) {
      String topic = partition.topic();
      TopicLane lane = lanes.get(topic);
      // Tidewater's own topics may have more partitions, which stay empty.
      if (lane != null
          && (partition.partition() == 0
              || lane.restartOffsets().containsKey(partition.partition()))) {
        seek(topic, lane.restartOffsets());
        closeLane(topic);
        context.resume(partitions(topic));
      }
    }
  }

  @Override
  public void stop() {
    List.copyOf(lanes.keySet()).forEach(this::closeLane);
    if (started != null) {
      started.writers.close();
    }
  }

  private void closeLane(String topic) {
    paused.remove(topic);
    failed.remove(topic);
    requireNonNull(lanes.remove(topic)).close();
    requireNonNull(started).metrics.remove(topic);
  }

  private Set<Integer> numbers(String topic) {
    return assigned.computeIfAbsent(topic, unused -> ConcurrentHashMap.newKeySet());
  }

  private TopicPartition[] partitions(String topic) {
    return numbers(topic).stream()
        .map(number -> new TopicPartition(topic, number))
        .toArray(TopicPartition[]::new);
  }

  private TopicLane lane(String topic) {
    return lanes.computeIfAbsent(
        topic,
        unused -> {
          Started running = requireNonNull(started);
          TopicLane lane = running.writers.newLane(topic, numbers(topic));
          running.metrics.add(topic, lane);
          return lane;
        });
  }
}
