package io.tidewater.sink.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.sink.commit.TestTable;
import io.tidewater.sink.stream.Progress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShortHistoryTest {
  @Test
  void keepsTheNewestSnapshotsAndThoseThatTellTheProgress(@TempDir Path cache) {
    var catalog = new TestTable(cache, 2).catalog();
    catalog.createNamespace(TestTable.IDENTIFIER.namespace());
    Table table = catalog.createTable(TestTable.IDENTIFIER, new Schema());
    List<Long> ids = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      table.newFastAppend().set(Progress.KEY, "" + i).commit();
      ids.add(table.currentSnapshot().snapshotId());
    }
    assertThat(sequenceNumbers(table)).isEqualTo(LongStream.rangeClosed(15, 30).boxed().toList());

    table.manageSnapshots().rollbackTo(ids.get(4)).commit();
    for (int i = 0; i < 20; i++) {
      table.newFastAppend().commit();
    }
    assertThat(sequenceNumbers(table))
        .isEqualTo(
            LongStream.concat(LongStream.of(5), LongStream.rangeClosed(30, 50)).boxed().toList());
  }

  private static List<Long> sequenceNumbers(Table table) {
    TableMetadata whole = ((HasTableOperations) table).operations().current();
    TableMetadata shortened = ShortHistory.of(whole);
    assertThat(shortened.changes()).isEmpty();
    assertThat(shortened.metadataFileLocation()).isEqualTo(whole.metadataFileLocation());
    assertThat(shortened.lastSequenceNumber()).isEqualTo(whole.lastSequenceNumber());
    return shortened.snapshots().stream().map(Snapshot::sequenceNumber).toList();
  }
}
