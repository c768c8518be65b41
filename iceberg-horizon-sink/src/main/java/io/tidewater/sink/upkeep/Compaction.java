package io.tidewater.sink.upkeep;

import static java.util.Objects.requireNonNull;

import io.tidewater.sink.delta.Delta;
import io.tidewater.sink.delta.LiveFiles;
import io.tidewater.sink.files.NewFiles;
import io.tidewater.sink.files.TableFile;
import io.tidewater.sink.files.Threads;
import io.tidewater.sink.index.Merge;
import io.tidewater.sink.index.RowRef;
import io.tidewater.sink.index.Sorter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.ObjLongConsumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.parquet.Parquet;
import org.roaringbitmap.RoaringBitmap;

/**
 * Files that were written in place of others, and where each row went. It moves all of the table's
 * columns, and the row lineage of format 3.
 */
public final class Compaction implements AutoCloseable {
  private final Map<Integer, TableFile> inputs = new HashMap<>();
  private final List<TableFile> outputs = new ArrayList<>();
  // From a row's old reference to its new one.
  private final Sorter moves;

  private Compaction(Path directory) {
    this.moves = new Sorter(directory);
  }

  /** Writes the files. It uses nothing of {@code live} that the writer's thread changes. */
  public static Compaction write(
      BaseTable table, List<List<TableFile>> groups, LiveFiles live, BooleanSupplier cancelled) {
    Compaction compaction = new Compaction(live.directory());
    try {
      Map<String, DataFile> listed = listed(table, groups);
      for (List<TableFile> group : groups) {
        compaction.merge(table, group, listed, live, cancelled);
      }
      compaction.moves.runs();
      return compaction;
    } catch (IOException e) {
      compaction.close();
      throw new UncheckedIOException(e);
    } catch (RuntimeException e) {
      compaction.close();
      throw e;
    }
  }

  /**
   * The change to the table as it is now, with the deletes that came meanwhile. Empty if someone
   * has replaced one of the files.
   */
  public Optional<Delta> delta(Table table, Collection<TableFile> files) {
    List<TableFile> after = new ArrayList<>();
    Map<Integer, RoaringBitmap> deleted = new HashMap<>();
    for (TableFile file : files) {
      if (inputs.containsKey(file.number())) {
        deleted.put(file.number(), file.deleted(table.io()));
      } else {
        after.add(file);
      }
    }
    if (deleted.size() < inputs.size()) {
      return Optional.empty();
    }
    Map<Integer, RoaringBitmap> carried = new HashMap<>();
    for (Merge move = new Merge(moves.runs()); move.hasEntry(); ) {
      long from = move.high();
      long to = move.take();
      if (requireNonNull(deleted.get(RowRef.file(from))).contains(RowRef.position(from))) {
        carried
            .computeIfAbsent(RowRef.file(to), unused -> new RoaringBitmap())
            .add(RowRef.position(to));
      }
    }
    for (TableFile file : outputs) {
      RoaringBitmap positions = carried.get(file.number());
      after.add(positions == null ? file : file.withDeletes(table, positions));
    }
    return Optional.of(Delta.ofRewrite(List.copyOf(files), after));
  }

  /** Only a manifest tells a file's first row id and sequence number. */
  private static Map<String, DataFile> listed(Table table, List<List<TableFile>> groups)
      throws IOException {
    Map<String, DataFile> listed = new HashMap<>();
    groups.forEach(group -> group.forEach(file -> listed.put(file.data().location(), file.data())));
    if (TableUtil.supportsRowLineage(table)) {
      try (CloseableIterable<FileScanTask> tasks =
          table.newScan().planWith(Threads.CALLER).planFiles()) {
        tasks.forEach(task -> listed.replace(task.file().location(), task.file()));
      }
    }
    return listed;
  }

  private void merge(
      Table table,
      List<TableFile> group,
      Map<String, DataFile> listed,
      LiveFiles live,
      BooleanSupplier cancelled)
      throws IOException {
    Schema columns = NewFiles.fileSchema(table.schema());
    Schema schema =
        TableUtil.supportsRowLineage(table)
            ? MetadataColumns.schemaWithRowLineage(columns)
            : columns;
    DataFile first = group.get(0).data();
    PartitionSpec spec = requireNonNull(table.specs().get(first.specId()));
    int number = live.fileNumbers().incrementAndGet();
    DataWriter<StructLike> writer =
        NewFiles.open(
            table, schema, spec, spec.isUnpartitioned() ? null : first.partition(), Map.of());
    AtomicInteger written = new AtomicInteger();
    ObjLongConsumer<StructLike> out =
        (row, from) -> {
          if (cancelled.getAsBoolean()) {
            throw new CancellationException();
          }
          writer.write(row);
          moves.add(from, 0, RowRef.of(number, written.getAndIncrement()));
        };
    try (SortedRows rows = new SortedRows(schema, table.sortOrder(), live.directory(), out)) {
      for (TableFile file : group) {
        inputs.put(file.number(), file);
        read(
            table.io(),
            file,
            requireNonNull(listed.get(file.data().location())),
            schema,
            rows::add);
      }
      rows.finish();
    }
    writer.close();
    if (written.get() > 0) {
      DataFile data =
          DataFiles.builder(spec)
              .copy(writer.toDataFile())
              .withSortOrder(table.sortOrder())
              .build();
      outputs.add(new TableFile(number, data, List.of(), null));
    }
  }

  private static void read(
      FileIO io, TableFile file, DataFile listed, Schema schema, ObjLongConsumer<StructLike> out)
      throws IOException {
    Map<Integer, Long> lineage =
        listed.firstRowId() == null
            ? Map.of()
            : Map.of(
                MetadataColumns.ROW_ID.fieldId(),
                listed.firstRowId(),
                MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId(),
                listed.dataSequenceNumber());
    RoaringBitmap deleted = file.deleted(io);
    try (CloseableIterable<StructLike> rows =
        Parquet.read(io.newInputFile(listed))
            .project(schema)
            .createReaderFunc(type -> InternalReader.create(schema, type, lineage))
            .build()) {
      int position = 0;
      for (StructLike row : rows) {
        if (!deleted.contains(position)) {
          out.accept(row, RowRef.of(file.number(), position));
        }
        position++;
      }
    }
  }

  @Override
  public String toString() {
    return inputs.size() + " files into " + outputs.size();
  }

  @Override
  public void close() {
    moves.close();
  }
}
