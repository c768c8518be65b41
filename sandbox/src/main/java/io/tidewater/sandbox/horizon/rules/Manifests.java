package io.tidewater.sandbox.horizon.rules;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableList;
import io.tidewater.sandbox.horizon.calls.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * Checks the files that a snapshot lists. Snowflake takes some wrong manifests and then shows wrong
 * rows; the double refuses them, so that a test cannot miss one.
 */
final class Manifests {
  private static final int CACHED_FILES = 200_000;

  // A manifest never changes, and most of a snapshot's are its parent's.
  private final Cache<String, List<String>> pathsByManifest =
      CacheBuilder.newBuilder()
          .maximumWeight(CACHED_FILES)
          .<String, List<String>>weigher((manifest, paths) -> 1 + paths.size())
          .build();

  /** {@code schemas} are all that the table has had, oldest first. */
  void check(Table table, Snapshot snapshot, List<Schema> schemas) {
    Set<String> live = new HashSet<>();
    for (ManifestFile manifest : snapshot.dataManifests(table.io())) {
      List<String> paths = pathsByManifest.getIfPresent(manifest.path());
      if (paths == null || manifest.snapshotId() == snapshot.snapshotId()) {
        List<DataFile> files =
            read(manifest, ManifestFiles.read(manifest, table.io(), table.specs()));
        added(files, snapshot).forEach(file -> checkData(table, file, schemas));
        paths = files.stream().map(DataFile::location).toList();
        pathsByManifest.put(manifest.path(), paths);
      }
      paths.forEach(path -> Refusal.unless(live.add(path), "Duplicate file path %s", path));
    }
    Set<String> deletes = new HashSet<>();
    for (ManifestFile manifest : snapshot.deleteManifests(table.io())) {
      if (manifest.snapshotId() == snapshot.snapshotId()) {
        List<DeleteFile> files =
            read(manifest, ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs()));
        for (DeleteFile file : files) {
          // Deletion vectors share a file.
          Refusal.unless(
              deletes.add(file.location() + "@" + file.contentOffset()),
              "Duplicate file path %s",
              file.location());
        }
        added(files, snapshot).forEach(file -> checkDeletes(table, file, live));
      }
    }
  }

  private static <F extends ContentFile<F>> List<F> read(
      ManifestFile manifest, ManifestReader<F> reader) {
    try (reader) {
      List<F> files = ImmutableList.copyOf(reader.iterator());
      Refusal.unless(
          files.size() == manifest.addedFilesCount() + manifest.existingFilesCount()
              && files.stream().mapToLong(ContentFile::recordCount).sum()
                  == manifest.addedRowsCount() + manifest.existingRowsCount(),
          "The counts of manifest %s do not match its entries",
          manifest.path());
      return files;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <F extends ContentFile<F>> Stream<F> added(List<F> files, Snapshot snapshot) {
    return files.stream()
        .filter(file -> Objects.equals(file.fileSequenceNumber(), snapshot.sequenceNumber()));
  }

  private static void checkData(Table table, DataFile file, List<Schema> schemas) {
    Refusal.unless(file.format() == FileFormat.PARQUET, "%s is not Parquet", file.location());
    FileMetrics.check(file, stored(table, file), schemas);
  }

  private static void checkDeletes(Table table, DeleteFile file, Set<String> live) {
    Refusal.unless(
        file.content() == FileContent.POSITION_DELETES, "Equality deletes are not supported");
    FileFormat wanted = TableUtil.formatVersion(table) < 3 ? FileFormat.PARQUET : FileFormat.PUFFIN;
    Refusal.unless(file.format() == wanted, "%s is not %s", file.location(), wanted);
    String target = ContentFileUtil.referencedDataFileLocation(file);
    Refusal.unless(
        target == null || live.contains(target),
        "%s deletes from a file that the table does not have",
        file.location());
    InputFile stored = stored(table, file);
    if (wanted == FileFormat.PARQUET) {
      FileMetrics.check(file, stored, List.of());
    }
  }

  // Clients spell a local path with the scheme, or without.
  private static String plain(String path) {
    return path.replaceFirst("^file:/+", "/");
  }

  private static InputFile stored(Table table, ContentFile<?> file) {
    String path = file.location();
    Refusal.unless(
        plain(path).startsWith(plain(table.location()) + "/"), "%s is outside the table", path);
    InputFile stored = table.io().newInputFile(path);
    Refusal.unless(
        stored.exists() && stored.getLength() == file.fileSizeInBytes(),
        "%s is missing or has another size",
        path);
    return stored;
  }
}
