package io.tidewater.benchmarks.limits;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.tidewater.format.Change;
import io.tidewater.format.Column;
import io.tidewater.format.CopyStart;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import io.tidewater.sandbox.catalog.CatalogServer;
import io.tidewater.sandbox.catalog.LocalFileIO;
import io.tidewater.sandbox.catalog.Warehouse;
import io.tidewater.sandbox.compare.IcebergRows;
import io.tidewater.sink.catalog.LeanRestCatalog;
import io.tidewater.sink.commit.IcebergStore;
import io.tidewater.sink.commit.Workplace;
import io.tidewater.sink.stream.Patience;
import io.tidewater.sink.stream.TableWriter;
import io.tidewater.sink.stream.TopicReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * Makes many small commits straight to the sink's reader, on local files, and shows that their
 * costs level off.
 */
public final class ManyCommits {
  private static final TableName TABLE = ManyKeys.TABLE;
  private static final TableShape SHAPE =
      new TableShape(
          List.of(
              new Column(1, "id", ValueType.of(ValueType.Kind.LONG), ""),
              new Column(2, "value", ValueType.of(ValueType.Kind.LONG), "")),
          List.of(1),
          "");
  private static final int KEYS = 100_000;
  private static final int UPDATES = 100;
  private static final int LINES = 8;

  private final Random random = new Random(1);
  private final TableWriter.Context context;
  private TopicReader reader;
  private long sequence;

  private ManyCommits(Catalog catalog, Path cache) {
    // Commits follow each other with no pause.
    Patience patience = new Patience(InstantSource.system(), pause -> {}, Duration.ofMinutes(1));
    Workplace workplace = ManyKeys.workplace(catalog, cache, patience);
    this.context =
        new TableWriter.Context(
            name -> new IcebergStore(workplace, name), Duration.ofHours(1), cache, patience);
    this.reader = new TopicReader(context, "topic");
  }

  public static void measure(Path parent, int commits) throws IOException {
    Path directory = Files.createTempDirectory(Files.createDirectories(parent), "commits");
    try (CatalogServer server =
            new CatalogServer(
                directory.resolve("catalog.db"), Warehouse.local(directory.resolve("warehouse")));
        LeanRestCatalog catalog = new LeanRestCatalog();
        org.apache.iceberg.rest.RESTCatalog observer = server.newClient()) {
      Map<String, String> properties = server.clientProperties();
      properties.put("io-impl", LocalFileIO.class.getName());
      catalog.initialize("bench", properties);
      new ManyCommits(catalog, directory.resolve("cache"))
          .run(commits, observer, directory.resolve("warehouse"));
    } finally {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private void run(int commits, Catalog observer, Path warehouse) throws IOException {
    commit(
        new CopyStart(false, false, ""),
        Stream.concat(
            LongStream.range(0, KEYS).mapToObj(id -> new Change.Copied(new Object[] {id, 0L}, 0)),
            Stream.of(new Change.CopyEnd())));
    System.out.println("  Commits  Live files  Stored files  Metadata KB  Commit ms  Restart ms");
    int each = Math.max(1, commits / LINES);
    for (int done = each; done <= commits; done += each) {
      Stopwatch watch = Stopwatch.createStarted();
      for (int i = 1; i < each; i++) {
        update();
      }
      double commitMillis = watch.elapsed().toNanos() / 1e6 / Math.max(1, each - 1);
      reader.close();
      watch.reset().start();
      reader = new TopicReader(context, "topic");
      update();
      long restartMillis = watch.elapsed().toMillis();
      BaseTable table =
          (BaseTable) observer.loadTable(TableIdentifier.of(TABLE.database(), TABLE.table()));
      try (Stream<Path> files = Files.walk(warehouse)) {
        System.out.printf(
            Locale.ROOT,
            "  %7d %11d %13d %12d %10.0f %11d%n",
            done,
            Stream.of(
                    SnapshotSummary.TOTAL_DATA_FILES_PROP, SnapshotSummary.TOTAL_DELETE_FILES_PROP)
                .mapToLong(
                    key -> PropertyUtil.propertyAsLong(table.currentSnapshot().summary(), key, 0))
                .sum(),
            files.count(),
            table.io().newInputFile(table.operations().current().metadataFileLocation()).getLength()
                >> 10,
            commitMillis,
            restartMillis);
      }
    }
    reader.close();
    Set<Object> ids = new HashSet<>();
    IcebergRows.forEach(
        observer.loadTable(TableIdentifier.of(TABLE.database(), TABLE.table())),
        List.of("id"),
        row -> checkState(ids.add(row.get(0)), "A key is there twice"));
    checkState(ids.size() == KEYS, "A key is missing");
  }

  private void update() {
    commit(
        null,
        Stream.concat(
            Stream.of(new Change.Begin("server", sequence, 0)),
            random
                .longs(UPDATES, 0, KEYS)
                .mapToObj(id ->
                    new Change.Update(new Object[] {id, null}, new Object[] {id, sequence}))));
  }

  private void commit(@Nullable CopyStart start, Stream<Change> changes) {
    byte[] record = ManyKeys.record(SHAPE, sequence, start, changes);
    checkState(
        reader.accept(record, sequence++, Instant.now()).isEmpty() && reader.flush().isEmpty(),
        "The sink started over");
  }
}
