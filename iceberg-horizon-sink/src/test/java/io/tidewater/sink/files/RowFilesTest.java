package io.tidewater.sink.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.format.Column;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import io.tidewater.sink.commit.TestTable;
import io.tidewater.sink.index.RowRef;
import io.tidewater.sink.layout.Form;
import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.layout.NameCase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowFilesTest {
  @Test
  void onlyAColumnWhoseValuesNeverRepeatLosesItsDictionary() {
    Schema schema =
        new Schema(
            Stream.of("unique", "repeating", "sparse")
                .map(name -> NestedField.optional(name.charAt(0), name, Types.LongType.get()))
                .toList());
    List<StoredRow> rows =
        LongStream.range(0, 300)
            .mapToObj(
                n ->
                    new StoredRow(new Object[] {n, n % 250, n < 5 ? n : null}, StoredRow.COPIED, 0))
            .toList();

    assertThat(Dictionaries.pointless(schema, rows))
        .isEqualTo(Map.of("write.parquet.dict-encoding-enabled.column.unique", "false"));
  }

  @Test
  void eachRowIsWhereItsNumberSaysThoughSeveralFilesAreOpen(@TempDir Path cache) {
    TableShape shape =
        new TableShape(
            List.of(new Column(1, "n", ValueType.of(ValueType.Kind.LONG), "")), List.of(1), "");
    Layout layout = Layout.fresh(shape, Form.plain(NameCase.KEEP), new Schema(), 0);
    var catalog = new TestTable(cache, 2).catalog();
    catalog.createNamespace(TestTable.IDENTIFIER.namespace());
    Table table =
        catalog.createTable(TestTable.IDENTIFIER, layout.schema(), PartitionSpec.unpartitioned());
    Threads slow = new Threads(CompletableFuture.delayedExecutor(2, TimeUnit.MILLISECONDS), 6, 200);

    Target target = new Target(layout, table.spec(), null, null);
    List<Long> found = new ArrayList<>();
    try (RowFiles rows = new RowFiles(() -> table, new AtomicInteger(), slow)) {
      for (long n = 0; n < 2_000; n++) {
        assertThat(rows.add(target, new StoredRow(new Object[] {n}, StoredRow.COPIED, 0)))
            .isEqualTo(n);
      }
      List<TableFile> files = rows.endFiles();
      assertThat(files).hasSize(3);
      for (TableFile file : files) {
        RowReader.ofWholeRows(layout)
            .read(
                table.io(),
                file,
                position -> true,
                (position, row) -> {
                  long n = (Long) row.cells()[0];
                  assertThat(rows.ref(n)).isEqualTo(RowRef.of(file.number(), position));
                  assertThat(rows.row(rows.ref(n))).isEqualTo(n);
                  found.add(n);
                });
      }
    }
    assertThat(found).hasSize(2_000).doesNotHaveDuplicates();
  }
}
