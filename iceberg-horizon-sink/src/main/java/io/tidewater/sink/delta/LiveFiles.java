package io.tidewater.sink.delta;

import com.google.common.collect.Maps;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.sink.files.RowReader;
import io.tidewater.sink.files.TableFile;
import io.tidewater.sink.files.Threads;
import io.tidewater.sink.index.KeyHasher;
import io.tidewater.sink.index.KeyIndex;
import io.tidewater.sink.index.RowRef;
import io.tidewater.sink.index.Run;
import io.tidewater.sink.index.Sorter;
import io.tidewater.sink.layout.Layout;
import it.unimi.dsi.fastutil.ints.Int2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A cache of a table's committed files and of the keys in them. Others may rewrite the files. */
public final class LiveFiles implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LiveFiles.class);

  private final TableName name;
  private final Path directory;
  private final Threads threads;
  private final AtomicInteger fileNumbers = new AtomicInteger();
  private final Int2ObjectMap<TableFile> files = new Int2ObjectLinkedOpenHashMap<>();
  private final Set<Integer> indexed = new HashSet<>();
  private final KeyIndex index;
  private List<Integer> indexedFields = List.of();
  private @Nullable Long snapshotId;
  private Map<Integer, Types.StructType> partitionTypes = Map.of();

  public LiveFiles(TableName name, Path directory, Threads threads) {
    this.threads = threads;
    this.name = name;
    this.directory = directory;
    this.index = new KeyIndex(directory);
  }

  /** Brings the list of files up to date. A file whose deletes changed counts as new. */
  public void follow(Table table) {
    Snapshot snapshot = table.currentSnapshot();
    Long current = snapshot == null ? null : snapshot.snapshotId();
    Map<Integer, Types.StructType> types =
        Map.copyOf(Maps.transformValues(table.specs(), PartitionSpec::partitionType));
    // A file holds its partition's values in the types that they had when it was listed.
    if (!types.entrySet().containsAll(partitionTypes.entrySet())) {
      replaceFiles(List.of(), null);
    }
    partitionTypes = types;
    if (Objects.equals(current, snapshotId)) {
      return;
    }
    Map<Set<String>, TableFile> known = new HashMap<>();
    files.values().forEach(file -> known.put(locations(file.data(), file.deletes()), file));
    List<TableFile> found = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        table.newScan().planWith(Threads.CALLER).planFiles()) {
      for (FileScanTask task : tasks) {
        requireUsable(task);
        TableFile same = known.get(locations(task.file(), task.deletes()));
        found.add(
            same != null
                ? same
                : new TableFile(fileNumbers.incrementAndGet(), task.file(), task.deletes(), null));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    replaceFiles(found, current);
  }

  /** Whether the files are those of the table's snapshot. */
  public boolean isAt(Table table) {
    return table.currentSnapshot() != null
        && Objects.equals(table.currentSnapshot().snapshotId(), snapshotId);
  }

  /** Takes a commit's outcome over, which saves reading it back. */
  public void adopt(Delta delta, long committedSnapshotId) {
    if (delta.replacesAll() || !delta.identity().equals(indexedFields)) {
      resetIndex(delta.identity());
    }
    index.addAll(delta.takeKeys());
    delta.added().forEach(file -> indexed.add(file.number()));
    replaceFiles(delta.result(), committedSnapshotId);
  }

  /** Takes over a commit that only moved rows. Their keys are read when next needed. */
  public void adoptRewrite(Delta delta, long committedSnapshotId) {
    replaceFiles(delta.result(), committedSnapshotId);
  }

  /**
   * Merges the index's runs as far as is due. Best done after a commit, when nothing waits for it.
   */
  public void tidy(FileIO io, Layout layout) {
    index.compact(
        row -> {
          TableFile file = files.get(RowRef.file(row));
          return file != null && !file.deleted(io).contains(RowRef.position(row));
        },
        liveRows(
            io, files.values().stream().filter(file -> indexed.contains(file.number())).toList()),
        new KeyHasher(layout.shape()).indexBytes());
  }

  public long indexBytes() {
    return index.bytes();
  }

  /** The index, after reading the keys of any files that it lacks. */
  KeyIndex index(FileIO io, Layout layout) {
    if (!layout.identity().equals(indexedFields)) {
      resetIndex(layout.identity());
    }
    List<TableFile> missing =
        files.values().stream().filter(file -> !indexed.contains(file.number())).toList();
    if (!missing.isEmpty()) {
      threads.forEach(missing, file -> addToIndex(io, layout, file));
      LOG.info("Indexed {} keys of {} files of {}", liveRows(io, missing), missing.size(), name);
      tidy(io, layout);
    }
    return index;
  }

  private void addToIndex(FileIO io, Layout layout, TableFile file) {
    KeyHasher hasher = new KeyHasher(layout.shape());
    RoaringBitmap deleted = file.deleted(io);
    try (Sorter sorter = new Sorter(directory)) {
      RowReader.ofCells(layout, layout.shape().identity())
          .read(
              io,
              file,
              position -> !deleted.contains(position),
              (position, row) -> {
                if (row.isIndexed(layout)) {
                  hasher.hash(row.cells());
                  sorter.add(hasher.high(), hasher.low(), RowRef.of(file.number(), position));
                }
              });
      List<Run> runs = sorter.takeRuns();
      synchronized (index) {
        index.addAll(runs);
        indexed.add(file.number());
      }
    }
  }

  private static long liveRows(FileIO io, Collection<TableFile> counted) {
    return counted.stream().mapToLong(file -> file.liveRows(io)).sum();
  }

  public Threads threads() {
    return threads;
  }

  public Collection<TableFile> files() {
    return files.values();
  }

  public AtomicInteger fileNumbers() {
    return fileNumbers;
  }

  public Path directory() {
    return directory;
  }

  TableName name() {
    return name;
  }

  private void replaceFiles(List<TableFile> current, @Nullable Long currentSnapshotId) {
    files.clear();
    current.forEach(file -> files.put(file.number(), file));
    indexed.retainAll(files.keySet());
    snapshotId = currentSnapshotId;
  }

  private void resetIndex(List<Integer> fields) {
    index.close();
    indexed.clear();
    indexedFields = fields;
  }

  private void requireUsable(FileScanTask task) {
    if (task.deletes().stream().anyMatch(file -> file.content() == FileContent.EQUALITY_DELETES)
        || task.file().format() != FileFormat.PARQUET
        || task.file().recordCount() > Integer.MAX_VALUE) {
      throw new ReplicationException(
          name,
          "another writer left equality deletes, a file that is not Parquet, or one of over 2"
              + " billion rows in its Iceberg table",
          "Rewrite the table's data files, or drop it and name it in the source's recopy.tables");
    }
  }

  private static Set<String> locations(DataFile data, List<DeleteFile> deletes) {
    return Stream.concat(
            Stream.of(data.location()),
            deletes.stream().map(file -> file.location() + "@" + file.contentOffset()))
        .collect(Collectors.toSet());
  }

  @Override
  public void close() {
    index.close();
  }
}
