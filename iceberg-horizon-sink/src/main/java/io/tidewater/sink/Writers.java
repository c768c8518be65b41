package io.tidewater.sink;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.tidewater.sink.catalog.Destination;
import io.tidewater.sink.commit.HeapBudget;
import io.tidewater.sink.commit.IcebergStore;
import io.tidewater.sink.commit.Workplace;
import io.tidewater.sink.config.SinkConfig;
import io.tidewater.sink.files.Threads;
import io.tidewater.sink.records.OwnReader;
import io.tidewater.sink.records.Records;
import io.tidewater.sink.stock.StockReader;
import io.tidewater.sink.stream.Patience;
import io.tidewater.sink.stream.Rewind;
import io.tidewater.sink.stream.TableStats;
import io.tidewater.sink.stream.TableWriter;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.catalog.Catalog;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The catalog and the threads behind a task's lanes. */
final class Writers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Writers.class);

  private final SinkConfig config;
  private final Destination destination;
  private final StockReader.Context stock;
  private final ExecutorService pool;
  private final ExecutorService helpers =
      Executors.newCachedThreadPool(threads("tidewater-files-%d"));
  private final CountDownLatch stopping = new CountDownLatch(1);
  private final CompletableFuture<Catalog> opening;

  Writers(SinkConfig config, @Nullable ErrantRecordReporter deadLetters) {
    this.config = config;
    this.destination = config.destination();
    this.stock =
        new StockReader.Context(
            destination::settings, config.defaults(), config.trustsGaps(), deadLetters);
    this.pool = Executors.newFixedThreadPool(config.threads(), threads("tidewater-writer-%d"));
    // A bad login should show at once, and not when the first record comes.
    this.opening =
        CompletableFuture.supplyAsync(
            () ->
                patienceUntil(stopping)
                    .retry("open the catalog", "to the catalog", destination::open),
            helpers);
  }

  TopicLane newLane(String topic, Set<Integer> partitions) {
    // A topic that has gone to another task must not go on being retried here.
    CountDownLatch closed = new CountDownLatch(1);
    Patience patience = patienceUntil(closed);
    Workplace workplace =
        new Workplace(
            destination,
            config.cacheDirectory(),
            HeapBudget.ofThisJvm(),
            Threads.of(helpers),
            patience);
    TableWriter.Context context =
        new TableWriter.Context(
            table -> new IcebergStore(workplace, table),
            config.commitInterval(),
            config.cacheDirectory(),
            patience);
    TableStats stats = new TableStats(patience.clock());
    return new TopicLane(
        first ->
            Records.isOwn(first)
                ? new OwnReader(context, topic, stats)
                : new StockReader(context, stock, topic, partitions, stats),
        stats,
        pool,
        closed);
  }

  /** Why the catalog could not be opened, if that is settled. */
  Optional<Throwable> failure() {
    return opening
        .handle((catalog, fault) -> Optional.ofNullable(fault).map(Throwable::getCause))
        .getNow(Optional.empty());
  }

  private Patience patienceUntil(CountDownLatch end) {
    return new Patience(
        InstantSource.system(), duration -> sleep(duration, end), config.retryTimeout());
  }

  private static void sleep(Duration duration, CountDownLatch end) {
    try {
      if (!end.await(duration.toMillis(), TimeUnit.MILLISECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new Rewind("the task has given the topic up");
  }

  private static ThreadFactory threads(String name) {
    return new ThreadFactoryBuilder().setDaemon(true).setNameFormat(name).build();
  }

  @Override
  public void close() {
    stopping.countDown();
    pool.shutdown();
    try {
      if (!pool.awaitTermination(3, TimeUnit.SECONDS)) {
        LOG.info("Stopping while a table is still being written");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    // The helpers are left to end by themselves, since a writer that is still going waits on them.
    destination.close();
  }
}
