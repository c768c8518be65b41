package io.tidewater.sandbox.compare;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;

/** Reads the live rows of a snapshot, and refuses equality deletes as Snowflake does. */
public final class IcebergRows {
  private IcebergRows() {}

  /**
   * Gives each row of the current snapshot, if there is one, as the values of the named columns.
   */
  public static void forEach(Table table, List<String> columns, Consumer<List<Object>> action) {
    Snapshot current = table.currentSnapshot();
    if (current != null) {
      forEach(table, current, columns, action);
    }
  }

  /** Gives each row of the snapshot as the values of the named columns of the current schema. */
  public static void forEach(
      Table table, Snapshot snapshot, List<String> columns, Consumer<List<Object>> action) {
    files(table, snapshot).forEach(file -> forEach(table, file, columns, action));
  }

  /** The snapshot's data files, each with its deletes. */
  public static List<FileScanTask> files(Table table, Snapshot snapshot) {
    try (CloseableIterable<FileScanTask> tasks =
        table.newScan().useSnapshot(snapshot.snapshotId()).planFiles()) {
      return ImmutableList.copyOf(tasks);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives each live row of one data file. */
  public static void forEach(
      Table table, FileScanTask file, List<String> columns, Consumer<List<Object>> action) {
    for (DeleteFile deletes : file.deletes()) {
      checkState(
          deletes.content() != FileContent.EQUALITY_DELETES,
          "Cannot read %s: %s holds equality deletes",
          table.name(),
          deletes.location());
    }
    // Files are read by field id. Neutral names keep a column such as _pos apart from the reader's
    // own.
    Schema wanted =
        new Schema(
            columns.stream()
                .map(name -> requireNonNull(table.schema().asStruct().field(name), name))
                .map(field -> Types.NestedField.from(field).withName("c" + field.fieldId()).build())
                .toList());
    try {
      read(table.io(), file, wanted, action);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void read(
      FileIO io, FileScanTask task, Schema wanted, Consumer<List<Object>> action)
      throws IOException {
    GenericDeleteFilter deletes = new GenericDeleteFilter(io, task, wanted, wanted);
    Schema required = deletes.requiredSchema();
    try (CloseableIterable<Record> records =
        Parquet.read(io.newInputFile(task.file()))
            .project(required)
            .createReaderFunc(stored -> GenericParquetReaders.buildReader(required, stored))
            .build()) {
      for (Record record : deletes.filter(records)) {
        Object[] values = new Object[wanted.columns().size()];
        Arrays.setAll(values, record::get);
        action.accept(Arrays.asList(values));
      }
    }
  }
}
