package io.tidewater.sink;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.tidewater.sink.commit.Destination;
import io.tidewater.sink.commit.HeapBudget;
import io.tidewater.sink.commit.IcebergStore;
import io.tidewater.sink.stream.Rewind;
import io.tidewater.sink.stream.TableWriter;
import io.tidewater.sink.stream.TopicReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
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
  // Shared by all tasks in the worker, as the heap is.
  private static final HeapBudget HEAP = new HeapBudget(Runtime.getRuntime().maxMemory() / 5);

  private record Started(
      Catalog catalog, ExecutorService pool, TableWriter.Context writers, Duration patience) {}

  private final Map<TopicPartition, TopicLane> lanes = new HashMap<>();
  private final Set<TopicPartition> paused = new HashSet<>();
  private final CountDownLatch stopping = new CountDownLatch(1);
  private @Nullable Started started;

  @Override
  public String version() {
    return new IcebergHorizonSinkConnector().version();
  }

  @Override
  public void start(Map<String, String> settings) {
    SinkConfig config = new SinkConfig(settings);
    Configuration hadoop = new Configuration();
    config.hadoopProperties().forEach(hadoop::set);
    Catalog catalog;
    try {
      catalog =
          CatalogUtil.buildIcebergCatalog(config.catalogName(), config.catalogProperties(), hadoop);
    } catch (RuntimeException e) {
      throw new ConnectException(
          "Cannot open the catalog: " + e.getMessage() + ". Check the iceberg.catalog.* settings.",
          e);
    }
    Destination destination = new Destination(catalog, config.createProperties());
    Path cache = config.cacheDirectory();
    started =
        new Started(
            catalog,
            Executors.newFixedThreadPool(
                config.threads(),
                new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("tidewater-writer-%d")
                    .build()),
            new TableWriter.Context(
                table -> new IcebergStore(destination, table, cache, HEAP),
                config.commitInterval(),
                cache,
                InstantSource.system(),
                this::pause),
            config.retryTimeout());
  }

  @Override
  public void open(Collection<TopicPartition> partitions) {
    // Connect remembers a pause from when this task last had the topic.
    context.resume(partitions.toArray(TopicPartition[]::new));
    context.timeout(POLL_MILLIS);
  }

  @Override
  public void put(Collection<SinkRecord> records) {
    for (SinkRecord record : records) {
      String topic = record.originalTopic();
      if (record.originalKafkaPartition() != 0 || !(record.value() instanceof byte[] value)) {
        throw new ConnectException(
            "Cannot read topic "
                + topic
                + ": a record is not in partition 0, or is not bytes. Give the sink the source's"
                + " table topics only, and use ByteArrayConverter as value.converter.");
      }
      Instant sentAt =
          record.timestamp() == null ? Instant.EPOCH : Instant.ofEpochMilli(record.timestamp());
      lanes
          .computeIfAbsent(new TopicPartition(topic, 0), this::newLane)
          .add(new TopicLane.Item(value, record.originalKafkaOffset(), sentAt));
    }
    lanes.forEach(
        (partition, lane) -> lane.service().ifPresent(offset -> context.offset(partition, offset)));
    holdBack();
    // Brings put back soon even when no record comes, which is what drives the timers.
    context.timeout(POLL_MILLIS);
  }

  /** Pauses the topics that have more than their share of the queue. */
  private void holdBack() {
    long busy = lanes.values().stream().filter(lane -> lane.queuedBytes() > 0).count();
    lanes.forEach(
        (partition, lane) -> {
          if (lane.queuedBytes() * busy > QUEUE_BYTES) {
            paused.add(partition);
            context.pause(partition);
          } else if (paused.remove(partition)) {
            context.resume(partition);
          }
        });
  }

  @Override
  public Map<TopicPartition, OffsetAndMetadata> preCommit(
      Map<TopicPartition, OffsetAndMetadata> consumed) {
    Map<TopicPartition, OffsetAndMetadata> durable = new HashMap<>();
    lanes.forEach(
        (partition, lane) -> {
          OffsetAndMetadata reached = consumed.get(partition);
          long offset = lane.durableOffset();
          if (reached != null && offset >= 0 && offset <= reached.offset()) {
            durable.put(partition, new OffsetAndMetadata(offset));
          }
        });
    return durable;
  }

  @Override
  public void close(Collection<TopicPartition> partitions) {
    for (TopicPartition partition : partitions) {
      paused.remove(partition);
      TopicLane lane = lanes.remove(partition);
      if (lane != null) {
        lane.close();
      }
    }
  }

  @Override
  public void stop() {
    close(List.copyOf(lanes.keySet()));
    stopping.countDown();
    if (started == null) {
      return;
    }
    started.pool.shutdown();
    try {
      if (!started.pool.awaitTermination(3, TimeUnit.SECONDS)) {
        LOG.info("Stopping while a table is still being written");
      }
      if (started.catalog instanceof Closeable closeable) {
        closeable.close();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IOException e) {
      LOG.warn("Cannot close the catalog", e);
    }
  }

  private TopicLane newLane(TopicPartition partition) {
    Started running = requireNonNull(started);
    return new TopicLane(
        new TopicReader(running.writers, partition.topic(), running.patience), running.pool);
  }

  private void pause(Duration duration) {
    try {
      if (!stopping.await(duration.toMillis(), TimeUnit.MILLISECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new Rewind("the task is stopping");
  }
}
