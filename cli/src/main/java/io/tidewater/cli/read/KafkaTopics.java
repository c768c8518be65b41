package io.tidewater.cli.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tidewater.format.SourceStatus;
import io.tidewater.format.rows.RowPlace;
import io.tidewater.format.rows.Skeleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A source's topics, read in no consumer group. For one thread at a time. */
public final class KafkaTopics implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(15);
  private static final Duration POLL = Duration.ofMillis(200);
  // Records that only carry offsets lie between the statuses.
  private static final int STATUS_WITHIN = 200;

  /** Takes records, and returns whether it wants more. */
  public interface Visitor {
    boolean visit(ConsumerRecord<byte[], byte[]> record);
  }

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Object brokers;

  public KafkaTopics(Map<String, Object> client) {
    Map<String, Object> settings = new HashMap<>(client);
    settings.remove("group.id");
    settings.putAll(
        Map.of(
            "allow.auto.create.topics",
            false,
            "enable.auto.commit",
            false,
            "auto.offset.reset",
            "earliest",
            // A fetch that waits on one topic holds up the next topic's.
            "fetch.max.wait.ms",
            20,
            "default.api.timeout.ms",
            (int) PATIENCE.toMillis()));
    this.brokers = String.valueOf(settings.get("bootstrap.servers"));
    this.consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /**
   * A record's batch or status; in the debezium format, what its header has of that. Empty for the
   * other rows of a batch.
   */
  public static Optional<byte[]> content(ConsumerRecord<byte[], byte[]> record) {
    org.apache.kafka.common.header.Header skeleton = record.headers().lastHeader(Skeleton.HEADER);
    if (skeleton != null) {
      return Optional.of(Skeleton.fromText(new String(skeleton.value(), UTF_8)).record());
    }
    return record.headers().lastHeader(RowPlace.HEADER) != null
        ? Optional.empty()
        : Optional.of(Objects.requireNonNullElse(record.value(), new byte[0]));
  }

  public boolean exists(String topic) {
    return reach(() -> !consumer.partitionsFor(topic).isEmpty());
  }

  /** The offset that the topic's next record will get, or 0 if there is no such topic. */
  public long end(String topic) {
    TopicPartition partition = new TopicPartition(topic, 0);
    return exists(topic)
        ? reach(() -> requireNonNull(consumer.endOffsets(Set.of(partition)).get(partition)))
        : 0;
  }

  /** Reads the records that Kafka still has, from one offset to just before another. */
  public void read(String topic, long from, long to, Visitor visitor) {
    if (from >= to) {
      return;
    }
    TopicPartition partition = new TopicPartition(topic, 0);
    consumer.assign(Set.of(partition));
    consumer.seek(partition, from);
    Instant heard = Instant.now();
    while (reach(() -> consumer.position(partition)) < to) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        if (record.offset() >= to || !visitor.visit(record)) {
          return;
        }
        heard = Instant.now();
      }
      if (Instant.now().isAfter(heard.plus(PATIENCE))) {
        throw unreachable();
      }
    }
  }

  /** The last status on a heartbeat topic. */
  public Optional<SourceStatus> status(String topic) {
    long end = end(topic);
    Optional<SourceStatus> found = lastStatus(topic, end - 8, end);
    return found.isPresent() ? found : lastStatus(topic, end - STATUS_WITHIN, end);
  }

  private Optional<SourceStatus> lastStatus(String topic, long from, long to) {
    Deque<byte[]> newestFirst = new ArrayDeque<>();
    read(
        topic,
        Math.max(0, from),
        to,
        record -> content(record).map(newestFirst::offerFirst).orElse(true));
    return newestFirst.stream().map(SourceStatus::fromBytes).flatMap(Optional::stream).findFirst();
  }

  private <T> T reach(Supplier<T> call) {
    try {
      return call.get();
    } catch (TimeoutException e) {
      throw unreachable();
    }
  }

  private IllegalStateException unreachable() {
    return new IllegalStateException(
        "Cannot reach Kafka at "
            + brokers
            + ". If this machine knows it by another address, give that with"
            + " --source-set schema.history.internal.kafka.bootstrap.servers=HOST:PORT");
  }

  @Override
  public void close() {
    consumer.close();
  }
}
