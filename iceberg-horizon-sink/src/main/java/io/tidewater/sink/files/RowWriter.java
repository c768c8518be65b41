package io.tidewater.sink.files;

import io.tidewater.sink.index.RowRef;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.DataWriter;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows to a series of Parquet files. An open file holds nothing that its storage cannot
 * drop.
 */
public final class RowWriter {

  private static final int MAX_FILE_ROWS = 1 << 30;
  private static final long OPEN_FILE_BYTES = 2 << 20;

  private record OpenFile(
      int number, Target target, RowView view, DataWriter<StructLike> writer, long targetBytes) {}

  private final Supplier<Table> table;
  private final AtomicInteger fileNumbers;
  private final List<TableFile> files = new ArrayList<>();
  private @Nullable OpenFile open;
  private @Nullable RuntimeException lost;
  private int rows;

  public RowWriter(Supplier<Table> table, AtomicInteger fileNumbers) {
    this.table = table;
    this.fileNumbers = fileNumbers;
  }

  /** Writes rows side by side into one file, and returns the {@link RowRef} of the first. */
  @SuppressWarnings("ReferenceEquality") // A target is replaced only when it changes.
  public long write(Target target, List<StoredRow> chunk) {
    if (open == null || open.target != target) {
      endFile();
      open = open(target, chunk);
    }
    Long syncedMicros = Objects.requireNonNullElseGet(target.syncedMicros(), StoredRow::nowMicros);
    for (StoredRow row : chunk) {
      open.writer.write(open.view.show(row, syncedMicros));
    }
    rows += chunk.size();
    return RowRef.of(open.number, rows - chunk.size());
  }

  /** To be called after every few rows. Ends a full file, and estimates the heap still held. */
  public long checkSize() {

    if (open == null) {
      return 0;
    }
    long length = open.writer.length();
    if (length >= open.targetBytes || rows >= MAX_FILE_ROWS) {
      endFile();
      return 0;
    }
    return OPEN_FILE_BYTES + Math.min(length, NewFiles.ROW_GROUP_BYTES);
  }

  /** Ends the open file and returns all that were written. */
  public List<TableFile> files() {
    endFile();
    return List.copyOf(files);
  }

  public void endFile() {
    // A commit is retried with the same changes, and must not go through without a file of theirs.
    if (lost != null) {
      throw lost;
    }
    OpenFile ending = open;
    open = null;
    if (ending != null) {
      try {
        ending.writer.close();
        files.add(new TableFile(ending.number, ending.writer.toDataFile(), List.of(), null));
      } catch (IOException | RuntimeException e) {
        RuntimeException failure =
            e instanceof IOException io ? new UncheckedIOException(io) : (RuntimeException) e;
        lost = failure;
        throw failure;
      }
    }
  }

  private OpenFile open(Target target, List<StoredRow> sample) {
    Schema schema = NewFiles.fileSchema(target.layout().schema());
    Table current = table.get();
    DataWriter<StructLike> writer =
        NewFiles.open(
            current,
            schema,
            target.spec(),
            target.partition(),
            Dictionaries.pointless(schema, sample));
    rows = 0;
    return new OpenFile(
        fileNumbers.incrementAndGet(),
        target,
        new RowView(target.layout()),
        writer,
        NewFiles.targetBytes(current));
  }
}
