package io.tidewater.sink.upkeep;

import com.google.common.collect.Streams;
import io.tidewater.sink.files.NewFiles;
import io.tidewater.sink.files.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.LocationUtil;
import org.apache.iceberg.util.PropertyUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes what a table no longer needs. The table must have all its snapshots loaded. */
public final class Cleanup {
  /** Far longer than a request to commit can be on its way, or clocks can differ. */
  public static final Duration ABANDONED_AFTER = Duration.ofDays(1);

  private static final Logger LOG = LoggerFactory.getLogger(Cleanup.class);
  private static final int MOST_AT_ONCE = 100_000;

  private Cleanup() {}

  /**
   * Leaves the newest, and any more that the table's own {@code history.expire} properties ask for.
   */
  public static void expireSnapshots(BaseTable table, int newest, Instant now) {
    int kept =
        Math.max(
            newest,
            PropertyUtil.propertyAsInt(
                table.properties(), TableProperties.MIN_SNAPSHOTS_TO_KEEP, 0));
    if (table.operations().current().snapshots().size() > kept) {
      table
          .expireSnapshots()
          .retainLast(kept)
          .expireOlderThan(
              now.toEpochMilli()
                  - PropertyUtil.propertyAsLong(
                      table.properties(), TableProperties.MAX_SNAPSHOT_AGE_MS, 0))
          .planWith(Threads.CALLER)
          // Another engine's Puffin file may hold more vectors, and Iceberg would remove it with
          // the first that expires.
          .deleteWith(location -> {
            if (location.matches(".*\\.(parquet|avro)")
                || name(location).contains(NewFiles.mark(table.operations().current()))) {
              table.io().deleteFile(location);
            }
          })
          .executeDeleteWith(Threads.CALLER)
          .commit();
    }
  }

  /**
   * Removes the files that Tidewater wrote for this table and that no snapshot has.
   *
   * @param fencedAt the time of a commit after which no writer can add a file that it had written
   *     before
   */
  public static void removeAbandoned(BaseTable table, Instant fencedAt) {
    if (!(table.io() instanceof SupportsPrefixOperations storage)) {
      return;
    }
    String mark = NewFiles.mark(table.operations().current());
    long before = fencedAt.minus(ABANDONED_AFTER).toEpochMilli();
    Set<String> used = usedNames(table);
    List<String> abandoned =
        Streams.stream(storage.listPrefix(LocationUtil.stripTrailingSlash(table.location()) + "/"))
            .filter(file -> file.createdAtMillis() < before)
            .map(FileInfo::location)
            .filter(location -> name(location).contains(mark) && !used.contains(name(location)))
            .limit(MOST_AT_ONCE)
            .toList();
    abandoned.forEach(storage::deleteFile);
    LOG.info("Removed {} abandoned files of {}", abandoned.size(), table.name());
  }

  /** By name, since a listing may spell a path in another way than a manifest. */
  private static Set<String> usedNames(BaseTable table) {
    Set<String> used = new HashSet<>();
    for (Snapshot snapshot : table.snapshots()) {
      used.add(name(snapshot.manifestListLocation()));

      for (ManifestFile manifest : snapshot.allManifests(table.io())) {
        if (used.add(name(manifest.path()))) {
          try (ManifestReader<? extends ContentFile<?>> files =
              manifest.content() == ManifestContent.DATA
                  ? ManifestFiles.read(manifest, table.io(), table.specs())
                  : ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
            files.forEach(file -> used.add(name(file.location())));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      }
    }
    return used;
  }

  private static String name(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }
}
