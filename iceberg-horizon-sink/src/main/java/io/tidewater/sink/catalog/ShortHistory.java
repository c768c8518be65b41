package io.tidewater.sink.catalog;

import io.tidewater.sink.stream.Progress;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * A table's metadata without the snapshots that tell its writer nothing. A busy table gains
 * thousands a day, which would fill the heap. A REST commit sends only what changed, so the catalog
 * keeps them all.
 */
final class ShortHistory {
  private static final int NEWEST = 16;

  private ShortHistory() {}

  static TableMetadata of(TableMetadata metadata) {
    if (metadata.snapshots().size() <= NEWEST) {
      return metadata;
    }
    List<Snapshot> newestFirst =
        metadata.snapshots().stream()
            .sorted(Comparator.comparingLong(Snapshot::sequenceNumber).reversed())
            .toList();
    Set<Long> gone =
        newestFirst.stream()
            .skip(NEWEST)
            .map(Snapshot::snapshotId)
            .collect(Collectors.toCollection(HashSet::new));
    metadata.refs().values().forEach(ref -> gone.remove(ref.snapshotId()));
    // The last progress, and the way back to the one in force: they differ after a rollback.
    Optional<Snapshot> last = newestFirst.stream().filter(ShortHistory::hasProgress).findFirst();
    if (last.isPresent() && metadata.currentSnapshot() != null) {
      gone.remove(last.get().snapshotId());
      for (Snapshot ancestor :
          SnapshotUtil.ancestorsOf(metadata.currentSnapshot().snapshotId(), metadata::snapshot)) {
        gone.remove(ancestor.snapshotId());
        if (hasProgress(ancestor)) {
          break;
        }
      }
    }
    return TableMetadata.buildFrom(metadata)
        .withMetadataLocation(metadata.metadataFileLocation())
        .setPreviousFileLocation(null)
        .removeSnapshots(gone)
        .discardChanges()
        .build();
  }

  private static boolean hasProgress(Snapshot snapshot) {
    return snapshot.summary() != null && snapshot.summary().containsKey(Progress.KEY);
  }
}
