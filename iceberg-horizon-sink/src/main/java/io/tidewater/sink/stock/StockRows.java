package io.tidewater.sink.stock;

import io.tidewater.format.Column;
import io.tidewater.format.TableName;
import io.tidewater.format.ValueType;
import io.tidewater.sink.records.BadRecord;
import io.tidewater.sink.records.ConnectType;
import io.tidewater.sink.stream.Halt;
import io.tidewater.sink.tables.TableSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Reads the rows or keys of one schema into a table's columns. */
final class StockRows {
  /**
   * @param doubt the value that may stand for NULL
   */
  private record Source(
      String name, int place, ConnectType type, ValueType target, @Nullable Object doubt) {}

  private final TableName table;
  private final List<Source> sources = new ArrayList<>();
  private final @Nullable Object[] defaults;
  private final int stamp;
  private final int[] key;

  StockRows(
      TableName table,
      StockColumns columns,
      Schema schema,
      TableSettings settings,
      boolean doubtsDefaults) {
    this.table = table;
    this.defaults = columns.defaults();
    this.stamp = columns.shape().indexOf(Column.STAMP);
    this.key = columns.shape().keyed() ? columns.shape().identity() : new int[0];
    Arrays.stream(key).forEach(place -> defaults[place] = null);
    for (Field field : StockColumns.fields(schema)) {
      int place = columns.placeOf(field.name(), settings.form());
      if (place >= 0) {
        ConnectType type = ConnectType.of(field, settings.variants());
        sources.add(
            new Source(
                field.name(),
                place,
                type,
                columns.shape().columns().get(place).type(),
                doubtsDefaults && field.schema().isOptional()
                    ? type.cell(field.schema().defaultValue())
                    : null));
      }
    }
  }

  @Nullable Object[] read(Struct row, long stampMicros) {
    @Nullable Object[] cells = defaults.clone();
    for (Source source : sources) {
      Object cell;
      try {
        cell = source.type.cell(row.getWithoutDefault(source.name));
      } catch (RuntimeException e) {
        throw new BadRecord(
            table.toString(),
            "a value of its column " + source.name + " does not fit its schema",
            "Mend the connector or transform that wrote it");
      }
      if (cell != null && cell.equals(source.doubt)) {
        throw new Halt(
            table,
            "its column "
                + source.name
                + " has its default, which a converter or transform may have put in place of NULL",
            "Set replace.null.with.default to false for JsonConverter and ExtractNewRecordState on"
                + " both connectors, and remove DebeziumTransform. If the column is never NULL, set"
                + " debezium.trust.defaults to true");
      }
      cells[source.place] = source.target.widen(cell);
    }
    for (int place : key) {
      if (cells[place] == null) {
        throw new BadRecord(
            table.toString(),
            "a record has NULL in its key",
            "Name columns that are never NULL in id-columns");
      }
    }
    cells[stamp] = stampMicros;
    return cells;
  }
}
