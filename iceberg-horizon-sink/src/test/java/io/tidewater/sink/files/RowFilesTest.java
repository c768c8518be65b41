package io.tidewater.sink.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.format.Column;
import io.tidewater.format.Invalid;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import io.tidewater.sink.commit.TestTable;
import io.tidewater.sink.index.RowRef;
import io.tidewater.sink.layout.Form;
import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.layout.NameCase;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;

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
            .mapToObj(n ->
                new StoredRow(new Object[] {n, n % 250, n < 5 ? n : null}, StoredRow.COPIED, 0))
            .toList();

    assertThat(Dictionaries.pointless(schema, rows))
        .isEqualTo(Map.of("write.parquet.dict-encoding-enabled.column.unique", "false"));
  }

  @Test
  void aFewRowsOfManyRowGroupsAreReadAsAllAre(@TempDir Path cache) {
    List<Column> columns = new ArrayList<>();
    for (ValueType type :
        List.of(
            ValueType.of(ValueType.Kind.INT),
            ValueType.of(ValueType.Kind.STRING),
            ValueType.decimal(30, 2),
            ValueType.of(ValueType.Kind.BOOLEAN),
            ValueType.of(ValueType.Kind.FLOAT_LIST))) {
      columns.add(new Column(columns.size() + 1, "c" + columns.size(), type, ""));
    }
    Layout layout =
        Layout.fresh(
            new TableShape(columns, List.of(1), ""), Form.plain(NameCase.KEEP), new Schema(), 0);
    var catalog = new TestTable(cache, 2).catalog();
    catalog.createNamespace(TestTable.IDENTIFIER.namespace());
    Table table =
        catalog.createTable(
            TestTable.IDENTIFIER,
            layout.schema(),
            PartitionSpec.unpartitioned(),
            Map.of(
                TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                "20000",
                TableProperties.PARQUET_PAGE_ROW_LIMIT,
                "100"));
    List<StoredRow> rows =
        IntStream.range(0, 20_000)
            .mapToObj(n ->
                new StoredRow(
                    new Object[] {
                      n,
                      n % 7 == 0 ? new Invalid("0x" + n) : new Utf8("row " + n),
                      n % 3 == 0 ? null : BigDecimal.valueOf(n, 2),
                      n % 5 == 0,
                      Collections.nCopies(n % 4, (float) n)
                    },
                    StoredRow.COPIED,
                    n))
            .toList();
    RowWriter writer = new RowWriter(() -> table, new AtomicInteger());
    writer.write(new Target(layout, table.spec(), null, null), rows);
    TableFile file = writer.files().get(0);
    RoaringBitmap wanted =
        RoaringBitmap.bitmapOf(
            IntStream.concat(new Random(1).ints(500, 9_000, 12_000), IntStream.of(0, 19_999))
                .toArray());

    List<Integer> found = new ArrayList<>();
    RowReader.ofWholeRows(layout)
        .pick(
            table.io(),
            file,
            wanted,
            (position, row) -> {
              assertThat(row.cells()).isEqualTo(rows.get(position).cells());
              found.add((int) row.sourceMicros());
            });

    assertThat(file.data().splitOffsets()).hasSizeGreaterThan(10);
    assertThat(found).isEqualTo(wanted.stream().boxed().toList());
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
