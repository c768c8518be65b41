package io.tidewater.cli.read;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tidewater.format.TableName;
import io.tidewater.format.TemporaryFiles;
import io.tidewater.sink.catalog.Destination;
import io.tidewater.sink.commit.StoredForm;
import io.tidewater.sink.commit.StoredProgress;
import io.tidewater.sink.config.SinkConfig;
import io.tidewater.sink.delta.CurrentRows;
import io.tidewater.sink.delta.LiveFiles;
import io.tidewater.sink.files.Threads;
import io.tidewater.sink.layout.Form;
import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.storage.TableStorage;
import io.tidewater.sink.stream.Patience;
import io.tidewater.sink.stream.Progress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The tables that a sink writes. */
public final class IcebergTables implements AutoCloseable {
  private static final Patience PATIENCE =
      new Patience(
          InstantSource.system(), Uninterruptibles::sleepUninterruptibly, Duration.ofSeconds(10));

  // Each holds a row group, which other engines make 128 MB large.
  private static final int READERS = Math.min(4, Runtime.getRuntime().availableProcessors());

  /** A table at one snapshot. It has no progress if the sink has committed nothing to it. */
  public record Version(TableName name, BaseTable table, @Nullable Progress progress) {
    public TableMetadata metadata() {
      return table.operations().current();
    }
  }

  private final Destination destination;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(new ThreadFactoryBuilder().setDaemon(true).build());

  public IcebergTables(SinkConfig config) {
    this.destination = config.destination();
  }

  /** The form that a table has, which follows its settings with its next change. */
  public Form form(Version version) {
    return StoredForm.read(version.metadata(), destination.settings(version.name).form()).form();
  }

  public Optional<Version> load(TableName name) {
    return PATIENCE
        .retry("load the table", name, () -> Optional.ofNullable(destination.load(name)))
        .map(table ->
            new Version(name, table, StoredProgress.read(name, table.operations().current())));
  }

  /** Runs jobs side by side, since a catalog's calls can take seconds. */
  public <T> void forEach(List<T> items, Consumer<T> job) {
    new Threads(threads, 16, 0).forEach(items, job);
  }

  /** Reads the current rows on several threads. Each file's go to a consumer of their own. */
  public void scan(
      Version version, Layout layout, Supplier<Consumer<@Nullable Object[]>> consumers) {
    Path scratch = TemporaryFiles.directory("");
    Threads readers = new Threads(threads, READERS, 0);
    try (LiveFiles live = new LiveFiles(version.name, scratch, readers);
        TableStorage storage =
            new TableStorage(
                version.name,
                () -> load(version.name).orElseThrow().table,
                PATIENCE,
                scratch,
                threads)) {
      storage.loaded(version.table);
      live.follow(version.table);
      CurrentRows.scan(storage, live, layout, consumers);
    }
  }

  @Override
  public void close() {
    destination.close();
    threads.shutdown();
  }
}
