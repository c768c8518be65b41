package io.tidewater.sink.commit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.reflect.Reflection;
import io.tidewater.format.Invalid;
import io.tidewater.format.TableName;
import io.tidewater.sink.catalog.Destination;
import io.tidewater.sink.files.Threads;
import io.tidewater.sink.horizon.HorizonSettings;
import io.tidewater.sink.horizon.Refusals;
import io.tidewater.sink.layout.NameCase;
import io.tidewater.sink.stream.Patience;
import io.tidewater.sink.tables.TableRules;
import io.tidewater.sink.tables.TableSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.parquet.Parquet;

/** A table in an in-memory catalog, as other engines see and change it. */
public final class TestTable {
  public static final TableName NAME = new TableName("db", "t");
  public static final TableIdentifier IDENTIFIER = TableIdentifier.of("db", "t");

  private final AtomicBoolean failUpload = new AtomicBoolean();
  private final AtomicReference<Runnable> afterCommit = new AtomicReference<>(() -> {});
  private final InMemoryCatalog catalog =
      new InMemoryCatalog() {
        @Override
        protected TableOperations newTableOps(TableIdentifier identifier) {
          TableOperations real = super.newTableOps(identifier);
          return Reflection.newProxy(
              TableOperations.class,
              (proxy, method, arguments) -> {
                try {
                  Object result =
                      method.getName().equals("io")
                          ? new FailingFileIO()
                          : method.invoke(real, arguments);
                  if (method.getName().equals("commit")) {
                    afterCommit.getAndSet(() -> {}).run();
                  }
                  return result;
                } catch (InvocationTargetException e) {
                  throw e.getCause();
                }
              });
        }
      };
  private final Path cache;
  private final Map<String, String> settings = new HashMap<>();
  private long chunkBytes = 100;
  private Duration storagePatience = Duration.ZERO;

  public TestTable(Path cache, int formatVersion) {
    this.cache = cache;
    set("auto-create-props.format-version", "" + formatVersion).set("upkeep", "off");
    catalog.initialize("test", Map.of());
  }

  public InMemoryCatalog catalog() {
    return catalog;
  }

  public IcebergStore store(long heapBytes) {
    return store(heapBytes, NAME, NameCase.KEEP);
  }

  public IcebergStore store(long heapBytes, TableName name, NameCase names) {
    Map<String, String> all = new HashMap<>(settings);
    all.put(TableRules.NAME_CASE, names.name());
    return new IcebergStore(
        new Workplace(
            new Destination(
                () -> catalog,
                new TableRules(all, false),
                new Refusals(new HorizonSettings(Map.of())),
                1),
            cache,
            new HeapBudget(heapBytes),
            // Rows go out one or two at a time to threads that are slow, so that several files are
            // open.
            new Threads(
                CompletableFuture.delayedExecutor(100, TimeUnit.MICROSECONDS), 6, chunkBytes),
            new Patience(InstantSource.system(), pause -> {}, storagePatience)),
        name);
  }

  /** Gives the stores made from now on a setting for all tables. */
  public TestTable set(String setting, String value) {
    settings.put(TableRules.ALL + setting, value);
    return this;
  }

  public TableSettings settings(TableName name) {
    return new TableRules(settings, false).of(name);
  }

  /** These columns of each row, as text. */
  public List<String> rows(String... columns) {
    return records(load().schema()).stream()
        .map(record -> Arrays.stream(columns).map(record::getField).toList().toString())
        .toList();
  }

  public void writeLargeChunks() {
    chunkBytes = 1 << 20;
  }

  public void retryStorage() {
    storagePatience = Duration.ofMinutes(1);
  }

  /** Runs a step after the next commit has landed, and before its writer hears of it. */
  public void afterNextCommit(Runnable step) {
    afterCommit.set(step);
  }

  public void failNextUpload() {
    failUpload.set(true);
  }

  public boolean uploadWillFail() {
    return failUpload.get();
  }

  public Table load() {
    return catalog.loadTable(IDENTIFIER);
  }

  /** The source's columns of each row, with invalid values back in their places. */
  public List<String> rows() {
    List<String> rows = new ArrayList<>();
    for (var record : records(load().schema())) {
      Map<?, ?> invalid =
          record.getField("_invalid_values") instanceof Map<?, ?> map
              ? new HashMap<>(map)
              : new HashMap<>();
      List<Object> cells = new ArrayList<>();
      for (var field : record.struct().fields()) {
        if (!field.name().startsWith("_")) {
          cells.add(
              invalid.remove(field.name()) instanceof String text
                  ? new Invalid(text)
                  : record.getField(field.name()));
        }
      }
      assertThat(invalid).as("invalid values of no column").isEmpty();
      rows.add(cells.toString());
    }
    return rows;
  }

  public List<FileScanTask> files() {
    return ImmutableList.copyOf(load().newScan().planFiles());
  }

  /** As Snowflake does: one new file with the columns in another order, and no older snapshot. */
  public void compact() throws IOException {
    Table table = load();
    if (files().isEmpty()) {
      return;
    }
    Schema reversed = new Schema(Lists.reverse(table.schema().columns()));
    DataWriter<org.apache.iceberg.data.Record> writer =
        Parquet.writeData(
                table
                    .io()
                    .newOutputFile(
                        table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet")))
            .schema(reversed)
            .withSpec(table.spec())
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      for (var record : Lists.reverse(records(table.schema()))) {
        GenericRecord copy = GenericRecord.create(reversed);
        reversed
            .columns()
            .forEach(field -> copy.setField(field.name(), record.getField(field.name())));
        writer.write(copy);
      }
    }
    RewriteFiles rewrite =
        table
            .newRewrite()
            .validateFromSnapshot(table.currentSnapshot().snapshotId())
            .addFile(writer.toDataFile());
    for (FileScanTask task : files()) {
      rewrite.deleteFile(task.file());
      task.deletes().forEach(rewrite::deleteFile);
    }
    rewrite.commit();
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
  }

  public List<org.apache.iceberg.data.Record> records(Schema schema) {
    return ImmutableList.copyOf(IcebergGenerics.read(load()).project(schema).build());
  }

  /** All in-memory file systems share their files. */
  private final class FailingFileIO extends InMemoryFileIO {
    private static final long serialVersionUID = 1L;

    @Override
    public OutputFile newOutputFile(String location) {
      if (!location.endsWith(".parquet") || !failUpload.getAndSet(false)) {
        return super.newOutputFile(location);
      }
      return new InMemoryOutputFile(location) {
        @Override
        public PositionOutputStream createOrOverwrite() {
          throw new UncheckedIOException(new IOException("The upload failed"));
        }
      };
    }
  }
}
