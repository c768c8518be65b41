package io.tidewater.trials.soak;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.tidewater.sandbox.compare.IcebergRows;
import io.tidewater.trials.files.ParquetFiles;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Types;

/** What Snowflake does to a table by itself. */
final class Maintenance {
  private Maintenance() {}

  /** Rewrites all rows into one file, with the columns reversed. Returns whether that landed. */
  static boolean compact(Table table) {
    Snapshot base = table.currentSnapshot();
    Schema reversed = new Schema(Lists.reverse(table.schema().columns()));
    List<String> names = Lists.transform(reversed.columns(), Types.NestedField::name);
    RewriteFiles rewrite = table.newRewrite().validateFromSnapshot(base.snapshotId());
    List<List<Object>> rows = new ArrayList<>();
    for (FileScanTask file : IcebergRows.files(table, base)) {
      IcebergRows.forEach(table, file, names, rows::add);
      rewrite.deleteFile(file.file());
      file.deletes().forEach(rewrite::deleteFile);
    }
    try {
      rewrite.addFile(ParquetFiles.write(table, reversed, rows)).commit();
      return true;
    } catch (ValidationException | CommitFailedException e) {
      return false;
    }
  }

  /** Removes the snapshots before the one that is current in {@code table}, and their files. */
  static void expire(Table table) {
    ExpireSnapshots expiry = table.expireSnapshots().expireOlderThan(0);
    for (Snapshot snapshot : ImmutableList.copyOf(table.snapshots())) {
      if (snapshot.sequenceNumber() < table.currentSnapshot().sequenceNumber()) {
        expiry.expireSnapshotId(snapshot.snapshotId());
      }
    }
    expiry.commit();
  }
}
