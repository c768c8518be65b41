package io.tidewater.benchmarks.limits;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tidewater.format.Change;
import io.tidewater.format.Column;
import io.tidewater.format.CopyStart;
import io.tidewater.format.Envelope;
import io.tidewater.format.Mark;
import io.tidewater.format.Position;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import io.tidewater.format.batch.BatchWriter;
import io.tidewater.format.batch.ChangeBuffer;
import io.tidewater.format.batch.ChangeCodec;
import io.tidewater.sandbox.compare.IcebergRows;
import io.tidewater.sink.catalog.Destination;
import io.tidewater.sink.commit.HeapBudget;
import io.tidewater.sink.commit.IcebergStore;
import io.tidewater.sink.commit.Workplace;
import io.tidewater.sink.files.Threads;
import io.tidewater.sink.horizon.HorizonSettings;
import io.tidewater.sink.horizon.Refusals;
import io.tidewater.sink.stream.Patience;
import io.tidewater.sink.stream.TableWriter;
import io.tidewater.sink.stream.TopicReader;
import io.tidewater.sink.tables.TableRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.util.Utf8;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.jspecify.annotations.Nullable;

/** Feeds narrow rows straight to the sink's reader, in a JVM with a small heap. */
public final class ManyKeys implements AutoCloseable {
  static final TableName TABLE = new TableName("db", "t");
  private static final int ROWS_A_RECORD = 10_000;
  private static final Duration INTERVAL = Duration.ofSeconds(5);
  private static final long UPDATES = 20_000_000;

  private final Path cache;
  private final boolean textKeys;
  private final TableShape shape;
  private final HadoopCatalog catalog;
  private final Workplace workplace;
  private final Random random = new Random(1);
  private IcebergStore store;
  private TopicReader reader;
  private long sequence;
  private long sum;

  private ManyKeys(Path directory, boolean textKeys) {
    this.cache = directory.resolve("cache");
    this.textKeys = textKeys;
    this.shape =
        new TableShape(
            List.of(
                new Column(
                    1,
                    "id",
                    ValueType.of(textKeys ? ValueType.Kind.STRING : ValueType.Kind.LONG),
                    ""),
                new Column(2, "value", ValueType.of(ValueType.Kind.LONG), "")),
            List.of(1),
            "");
    this.catalog =
        new HadoopCatalog(new Configuration(), directory.resolve("warehouse").toUri().toString());
    this.workplace =
        workplace(
            catalog,
            cache,
            new Patience(
                InstantSource.system(), Uninterruptibles::sleepUninterruptibly, Duration.ZERO));
    this.store = new IcebergStore(workplace, TABLE);
    this.reader = newReader();
  }

  /** With the sink's default settings. */
  static Workplace workplace(Catalog catalog, Path cache, Patience patience) {
    return new Workplace(
        new Destination(
            () -> catalog,
            new TableRules(Map.of(), false),
            new Refusals(new HorizonSettings(Map.of())),
            2),
        cache,
        HeapBudget.ofThisJvm(),
        Threads.of(
            Executors.newCachedThreadPool(new ThreadFactoryBuilder().setDaemon(true).build())),
        patience);
  }

  /** Starts the JVM, and shows what it prints. */
  public static void launch(Path directory, long few, long many) throws IOException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseParallelGC",
                "-cp",
                System.getProperty("java.class.path"),
                ManyKeys.class.getName(),
                directory.toString(),
                Long.toString(few),
                Long.toString(many))
            .inheritIO()
            .start();
    checkState(process.onExit().join().exitValue() == 0, "The sink failed with many keys");
  }

  public static void main(String[] args) throws IOException {
    Path directory = Files.createDirectories(Path.of(args[0]));
    long few = Long.parseLong(args[1]);
    long many = Long.parseLong(args[2]);
    long updates = Math.min(UPDATES, many / 5);
    // Text keys go first, so that the two runs which are compared both find the JVM warm.
    measure(directory, true, few, updates / 4);
    double base = measure(directory, false, few, updates);
    System.out.printf(
        Locale.ROOT,
        "  Ratio of the update rates: %.2f%n",
        measure(directory, false, many, updates) / base);
  }

  private static double measure(Path parent, boolean textKeys, long keys, long updates)
      throws IOException {
    Path directory = Files.createTempDirectory(parent, "keys");
    try (ManyKeys table = new ManyKeys(directory, textKeys)) {
      System.out.printf(
          Locale.ROOT, "  %,d %s keys in a heap of 512 MB%n", keys, textKeys ? "UUID" : "integer");
      table.copy(keys);
      table.restart();
      double rebuild = keys / seconds(() -> table.update(keys, 1));
      double built = (double) table.store.indexBytes() / keys;
      double rate = updates / seconds(() -> table.update(keys, updates));
      System.out.printf(
          Locale.ROOT,
          "    Rebuild %,.0f keys a second; %,d random updates at %,.0f a second%n"
              + "    Index %.1f B a key when rebuilt, %.1f B after the updates%n",
          rebuild,
          updates,
          rate,
          built,
          (double) table.store.indexBytes() / keys);
      table.check(keys);
      return rate;
    } finally {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private void copy(long keys) {
    send(new CopyStart(false, false, ""), Stream.of());
    for (long first = 0; first < keys; first += ROWS_A_RECORD) {
      send(
          null,
          LongStream.range(first, Math.min(keys, first + ROWS_A_RECORD))
              .mapToObj(n -> new Change.Copied(row(n, 0), 0)));
    }
    send(null, Stream.of(new Change.CopyEnd()));
    sum = keys * (keys - 1) / 2;
  }

  private void update(long keys, long count) {
    for (long left = count; left > 0; left -= ROWS_A_RECORD) {
      Stream<Change> updates =
          random
              .longs(Math.min(left, ROWS_A_RECORD), 0, keys)
              .mapToObj(n -> row(n, sequence))
              .map(row -> new Change.Update(new Object[] {row[0], null}, row));
      send(null, Stream.concat(Stream.of(new Change.Begin("server", sequence, 0)), updates));
    }
    checkState(reader.flush().isEmpty(), "The commit failed");
  }

  /** The value holds the key's number in its low half, and the record's in its high half. */
  private Object[] row(long n, long version) {
    Object key =
        textKeys
            ? new Utf8(new UUID(n * 0x9E3779B97F4A7C15L, n * 0xC2B2AE3D27D4EB4FL).toString())
            : n;
    return new Object[] {key, version << Integer.SIZE | n};
  }

  private void send(@Nullable CopyStart start, Stream<Change> changes) {
    byte[] record = record(shape, sequence, start, changes);
    checkState(
        reader.accept(record, sequence++, Instant.now()).isEmpty() && reader.tick().isEmpty(),
        "The sink started over");
  }

  /** The record after that many others, which is a unit of its own. */
  static byte[] record(
      TableShape shape, long sequence, @Nullable CopyStart start, Stream<Change> changes) {
    return BatchWriter.whole(
        ChangeBuffer.of(new ChangeCodec(shape), changes.toList()),
        new Position(),
        new Envelope(
            "stream",
            TABLE,
            new Mark(1, sequence + 1),
            new Mark(1, sequence),
            "copy",
            true,
            true,
            start));
  }

  private void restart() {
    reader.close();
    store = new IcebergStore(workplace, TABLE);
    reader = newReader();
  }

  private TopicReader newReader() {
    return new TopicReader(
        new TableWriter.Context(name -> store, INTERVAL, cache, workplace.patience()), "topic");
  }

  /** A row that was not deleted, or was deleted for another key's, changes the count or the sum. */
  private void check(long keys) {
    long[] found = new long[2];
    IcebergRows.forEach(
        catalog.loadTable(TableIdentifier.of(TABLE.database(), TABLE.table())),
        List.of("value"),
        row -> {
          found[0]++;
          found[1] += ((Long) row.get(0)).intValue();
        });
    checkState(found[0] == keys && found[1] == sum, "The table does not have each key once");
  }

  private static double seconds(Runnable step) {
    Stopwatch watch = Stopwatch.createStarted();
    step.run();
    return watch.elapsed().toNanos() / 1e9;
  }

  @Override
  public void close() throws IOException {
    reader.close();
    catalog.close();
  }
}
