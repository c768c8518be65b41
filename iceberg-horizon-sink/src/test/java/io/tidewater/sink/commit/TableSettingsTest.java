package io.tidewater.sink.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewater.format.Change;
import io.tidewater.format.Column;
import io.tidewater.format.Invalid;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import io.tidewater.format.ValueType.Kind;
import io.tidewater.sink.layout.Form;
import io.tidewater.sink.layout.JsonVariants;
import io.tidewater.sink.layout.NameCase;
import io.tidewater.sink.layout.WriteMode;
import io.tidewater.sink.stream.TestTopic;
import io.tidewater.sink.tables.TableRules;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.variants.Variant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableSettingsTest {
  private static final Column ID = new Column(1, "id", ValueType.of(Kind.INT), "");
  private static final Column REGION = new Column(2, "region", ValueType.of(Kind.STRING), "");
  private static final TableShape SHAPE = new TableShape(List.of(ID, REGION), List.of(1), "");

  @TempDir Path cache;
  private TestTable table;
  private TestTopic topic;

  @BeforeEach
  void open() {
    table = new TestTable(cache, 2);
    topic = new TestTopic(table, cache);
  }

  @AfterEach
  void close() {
    topic.close();
  }

  @Test
  void aRowThatMovesPartitionLeavesNoTwinThroughChangesOfTheSpec() {
    table.set("partition-by", "REGION, day(absent)").set("sort-by", "id desc");
    topic.copy(SHAPE, false, 1, List.of(row(1, "east"), row(2, "east"), row(3, null)));
    topic.send(SHAPE, 2, new Change.Update(row(1, null), row(1, "west")));
    topic.commit();
    assertThat(partitions()).containsExactlyInAnyOrder("region=east", "region=west", "region=null");
    assertThat(table.load().sortOrder().fields()).singleElement().asString().contains("DESC");

    restartWith("partition-by", "truncate(2, region)");
    topic.send(
        SHAPE,
        3,
        new Change.Update(row(1, null), row(1, "north")),
        new Change.Delete(row(3, null)));
    topic.commit();
    assertThat(partitions()).containsExactlyInAnyOrder("region=east", "region_trunc_2=no");
    assertThat(table.rows()).containsExactlyInAnyOrder("[1, north]", "[2, east]");
  }

  @Test
  void aPartitionColumnCanBeWidenedAndDropped() {
    table.set("partition-by", "truncate(id, 10), region");
    TableShape wide =
        new TableShape(
            List.of(new Column(1, "id", ValueType.of(Kind.LONG), ""), REGION), List.of(1), "");
    TableShape narrow = new TableShape(wide.columns().subList(0, 1), List.of(1), "");
    topic.copy(SHAPE, false, 1, List.of(row(1, "a"), row(2, "a"), row(4, "a"), row(30, "b")));
    topic.send(wide, 2, new Change.Alter(SHAPE, new Object[2]));
    topic.send(
        wide,
        3,
        new Change.Delete(row(1L, null)),
        new Change.Update(row(30L, null), row(1L << 40, "c")));
    topic.commit();
    assertThat(table.rows()).containsExactlyInAnyOrder("[2, a]", "[4, a]", "[1099511627776, c]");

    topic.send(narrow, 4, new Change.Alter(wide, new Object[1]));
    topic.send(
        narrow, 5, new Change.Delete(new Object[] {2L}), new Change.Insert(new Object[] {3L}));
    topic.commit();
    topic.crash();
    topic.send(narrow, 6, new Change.Delete(new Object[] {4L}));
    topic.commit();
    assertThat(table.rows()).containsExactlyInAnyOrder("[3]", "[1099511627776]");
  }

  @Test
  void renamesTheKeysHashAndPropertiesReachATableThatHasRows() {
    topic.copy(SHAPE, false, 1, List.of(row(1, "a"), new Object[] {2, new Invalid("0xFF")}));
    topic.commit();
    restartWith("rename-columns", "Region : area");
    table.set("key-hash-column", "_key").set("props.owner", "books");
    topic.send(SHAPE, 2, new Change.Insert(row(3, "c")));
    topic.commit();

    assertThat(table.rows("id", "area", "_invalid_values"))
        .containsExactlyInAnyOrder("[1, a, null]", "[2, null, {area=0xFF}]", "[3, c, null]");
    // Tables hold these hashes, so they must never change.
    assertThat(table.rows("id", "_key"))
        .contains("[1, 0767fb9f04b9a26fa40fc77aa948bcf7]")
        .allMatch(row -> row.matches("\\[\\d, [0-9a-f]{32}]"));
    assertThat(table.load().properties()).containsEntry("owner", "books");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SOFT_DELETE | Whether MySQL no longer has the row
          HISTORY     | When this version of the row ended, or null
          APPEND      | Rises with the order of the table's changes
          """)
  void aTableThatLostItsPropertiesShowsItsModeByAColumnsDoc(WriteMode mode, String doc) {
    Schema schema = new Schema(NestedField.optional(1, "state", Types.LongType.get(), doc));
    TableMetadata bare =
        TableMetadata.newTableMetadata(schema, PartitionSpec.unpartitioned(), "here", Map.of());
    assertThat(StoredForm.read(bare, Form.plain(NameCase.KEEP)).form().mode()).isEqualTo(mode);
  }

  @Test
  void anUpgradeToFormatThreeTurnsPositionDeletesIntoVectors() {
    table.writeLargeChunks();
    topic.copy(SHAPE, false, 1, List.of(row(1, "a"), row(2, "b"), row(3, "c")));
    topic.send(SHAPE, 2, new Change.Delete(row(1, null)));
    topic.commit();
    topic.send(SHAPE, 3, new Change.Delete(row(2, null)));
    topic.consume();
    table.load().updateProperties().set(TableProperties.FORMAT_VERSION, "3").commit();
    topic.commit();

    assertThat(table.rows()).containsExactly("[3, c]");
    assertThat(table.files().get(0).deletes())
        .singleElement()
        .returns(FileFormat.PUFFIN, DeleteFile::format)
        .returns(2L, DeleteFile::recordCount);
  }

  @Test
  void variantsNeedFormatThreeAndAreFoundAgainWithoutAKey() {
    TableShape shape =
        new TableShape(
            List.of(ID, new Column(2, "doc", ValueType.of(Kind.VARIANT), "")), List.of(), "");
    String document =
        "{\"z\": [1, 2.50, 1e300, -0.0, 0.0000000000001, 18446744073709551615, null], \"é\": {\"\":"
            + " true}}";
    String tooLong = "1." + "0".repeat(40);
    topic.copy(
        shape,
        true,
        1,
        List.of(row(1, document), row(1, document), row(2, tooLong), row(3, tooLong)));
    assertThatThrownBy(topic::commit).hasMessageContainingAll("variant", "format-version");

    restartWith("auto-create-props.format-version", "3");
    topic.commit();
    topic.crash();
    topic.send(shape, 2, new Change.Delete(row(1, document)), new Change.Delete(row(2, tooLong)));
    topic.commit();
    assertThat(table.records(table.load().schema()))
        .extracting(record ->
            record.getField("doc") instanceof Variant variant
                ? JsonVariants.print(variant).toString()
                : record.getField("_invalid_values").toString())
        .containsExactlyInAnyOrder(
            "{\"z\":[1,2.50,1.0E300,-0.0E0,0.0000000000001,18446744073709551615,null],\"é\":{\"\":true}}",
            "{doc=" + tooLong + "}");
  }

  @Test
  void aNamedTablesSettingsGoOverThoseOfAll() {
    TableRules rules =
        new TableRules(
            Map.of(
                "iceberg.tables.name", "lake.{database}_{TABLE}",
                "iceberg.tables.default-partition-by", "day(placed)",
                "iceberg.table.Shop.Orders.name", " books.sales ",
                "iceberg.table.books.sales.write-mode", "HISTORY",
                "iceberg.table.shop.orders.auto-create-props.format-version", "3"),
            true);
    TableName orders = new TableName("shop", "orders");

    assertThat(rules.problems()).isEmpty();
    assertThat(rules.identifier(new TableName("a.b", "$1")))
        .isEqualTo(TableIdentifier.of("lake", "a.b_$1"));
    assertThat(rules.identifier(orders)).hasToString("books.sales");
    assertThat(rules.of(orders).form().mode()).isEqualTo(WriteMode.HISTORY);
    assertThat(rules.of(orders).createProperties()).isEqualTo(Map.of("format-version", "3"));
    assertThat(rules.of(orders).partitionBy().terms()).hasSize(1);
    assertThat(rules.of(orders).upkeep().compacts()).as("upkeep on Horizon").isFalse();
    assertThat(rules.strays(List.of(orders))).isEmpty();
    assertThat(rules.strays(List.of(TestTable.NAME))).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          iceberg.table.a.b.write-mode   | upsert     | mirror, soft-delete
          iceberg.table.a.b.writemode    | history    | is no setting
          iceberg.table.b.write-mode     | history    | <database>.<table>
          iceberg.table.a.b.partition-by | bucket(id) | bucket(id, 16)
          iceberg.table.a.b.name         | a.{tabel}  | one name
          iceberg.table.z.z.name         | lake.t     | would both become
          iceberg.tables                 | a.b,c.d    | one name
          iceberg.tables.props.format-version | 3     | auto-create-props
          """)
  void aWrongSettingIsNamed(String key, String value, String text) {
    assertThat(
            new TableRules(Map.of(key, value, "iceberg.table.c.d.name", "lake.t"), false)
                .problems())
        .containsOnlyKeys(key)
        .extractingByKey(key)
        .asString()
        .contains(text);
  }

  private void restartWith(String setting, String value) {
    table.set(setting, value);
    topic.crash();
  }

  private List<String> partitions() {
    return table.files().stream()
        .map(task -> task.spec().partitionToPath(task.partition()))
        .toList();
  }

  private static Object[] row(Object id, String region) {
    return new Object[] {id, region == null ? null : new Utf8(region)};
  }
}
