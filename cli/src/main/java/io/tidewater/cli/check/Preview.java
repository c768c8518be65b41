package io.tidewater.cli.check;

import com.google.common.base.Ascii;
import io.tidewater.cli.print.JsonRows;
import io.tidewater.cli.print.Texts;
import io.tidewater.format.Json;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import io.tidewater.sink.layout.Form;
import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.tables.TableRules;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.value.RowMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What a table will become.
 *
 * @param key empty if the table has none
 */
record Preview(
    String table,
    String iceberg,
    String topic,
    List<String> key,
    List<Field> columns,
    List<Map<String, @Nullable Object>> rows) {
  private static final int CELL_WIDTH = 32;

  /** A column. One that the sink adds has no type in MySQL. */
  record Field(String name, String mysql, String iceberg) {}

  static Preview of(
      RowMapping mapping, String topic, TableRules rules, List<@Nullable Object[]> rows) {
    TableName table = mapping.table().name();
    TableShape shape = mapping.shape();
    Form form = rules.of(table).form();
    form.check(table, shape);
    Layout layout = Layout.fresh(shape, form, new Schema(), 0);
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < layout.schema().columns().size(); i++) {
      fields.add(
          new Field(
              layout.field(i).name(),
              i < layout.width()
                  ? text(mapping.table().column(shape.columns().get(i).name()).type())
                  : "",
              layout.field(i).type().toString()));
    }
    return new Preview(
        table.toString(),
        rules.identifier(table).toString(),
        topic,
        mapping.table().key().columns(),
        fields,
        rows.stream().map(row -> JsonRows.whole(shape, row)).toList());
  }

  /** A line for each column, with its values beside it, so that wide tables stay readable. */
  String text() {
    List<List<String>> lines = new ArrayList<>();
    List<List<@Nullable Object>> cells =
        rows.stream().<List<@Nullable Object>>map(row -> new ArrayList<>(row.values())).toList();
    List<String> head = new ArrayList<>(List.of("COLUMN", "MYSQL", "ICEBERG"));
    IntStream.rangeClosed(1, rows.size()).forEach(number -> head.add("ROW " + number));
    lines.add(head);
    for (int i = 0; i < columns.size(); i++) {
      Field field = columns.get(i);
      List<String> line = new ArrayList<>(List.of(field.name, field.mysql, field.iceberg));
      for (List<@Nullable Object> row : cells) {
        line.add(i >= row.size() ? "" : Ascii.truncate(text(row.get(i)), CELL_WIDTH, "..."));
      }
      lines.add(line);
    }
    return "%s -> %s, through topic %s\n  %s\n%s"
        .formatted(
            table,
            iceberg,
            topic,
            key.isEmpty()
                ? "No key: rows are told apart by all their values, and the copy is in one piece"
                : "Key: " + String.join(", ", key),
            Texts.grid("  ", lines));
  }

  private static String text(@Nullable Object cell) {
    return cell == null ? "null" : Json.write(cell);
  }

  private static String text(ColumnType type) {
    String size =
        switch (type.kind()) {
          case DECIMAL -> "(" + type.length() + "," + type.scale() + ")";
          case CHAR, VARCHAR, BINARY, VARBINARY, BIT -> "(" + type.length() + ")";
          default -> "";
        };
    return type.kind().name().toLowerCase(Locale.ROOT)
        + size
        + (type.unsigned() ? " unsigned" : "");
  }
}
