package io.tidewater.sink.commit;

import io.tidewater.sink.delta.Delta;
import io.tidewater.sink.delta.LiveFiles;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * The snapshots and data files that were sent with one set of changes, by which a table that lost
 * its progress still shows that they landed.
 */
final class Attempts {
  private final Set<Long> snapshots = new HashSet<>();
  private final Set<String> files = new HashSet<>();

  /** To be called once the files are in storage. */
  void add(Snapshot snapshot, @Nullable Delta delta) {
    snapshots.add(snapshot.snapshotId());
    if (delta != null) {
      delta.added().forEach(file -> files.add(file.data().location()));
    }
  }

  boolean anyShowsIn(BaseTable table, LiveFiles live) {
    if (snapshots.isEmpty()) {
      return false;
    }
    if (!Collections.disjoint(snapshots, SnapshotUtil.currentAncestorIds(table))) {
      return true;
    }
    live.follow(table);
    // Others delete only files that the table once had.
    return live.files().stream().anyMatch(file -> files.contains(file.data().location()))
        || files.stream().anyMatch(location -> !table.io().newInputFile(location).exists());
  }

  void clear() {
    snapshots.clear();
    files.clear();
  }
}
