package io.tidewater.source.mysql;

import static com.google.common.base.Preconditions.checkArgument;

import io.tidewater.source.copy.Database.KeyRange;
import io.tidewater.source.schema.ColumnDef;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.schema.TableDef;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** SQL that walks a key. A bound is a number, a time, or the hex of the stored bytes. */
final class KeySql {
  private static final Pattern SAFE = Pattern.compile("[0-9A-F.: -]*");

  private final TableDef table;
  private final List<ColumnDef> columns;

  KeySql(TableDef table) {
    this.table = table;
    this.columns = table.keyColumns();
  }

  /** Gives the bound after so many rows, and one more row if there is one. */
  String split(KeyRange range, int rows) {
    String bounds = columns.stream().map(KeySql::bound).collect(Collectors.joining(", "));
    String order =
        IntStream.range(0, columns.size())
            .mapToObj(i ->
                Link.quote(columns.get(i).name())
                    + (table.key().descending().get(i) ? " DESC" : ""))
            .collect(Collectors.joining(", "));
    return "SELECT "
        + bounds
        + from(range)
        + " ORDER BY "
        + order
        + " LIMIT 2 OFFSET "
        + (rows - 1);
  }

  /** Ends in a condition, to which more can be added. */
  String from(KeyRange range) {
    return " FROM "
        + Link.quote(table.name())
        + " WHERE "
        + (range.after().isEmpty() ? "TRUE" : compare(range.after(), 0, true))
        + (range.through().isEmpty() ? "" : " AND " + compare(range.through(), 0, false));
  }

  /** Spelled out, because MySQL uses no index range for a comparison of rows. */
  private String compare(List<String> bound, int part, boolean after) {
    String column = Link.quote(columns.get(part).name());
    String value = literal(columns.get(part).type(), bound.get(part));
    String sign = after != table.key().descending().get(part) ? ">" : "<";
    if (part == columns.size() - 1) {
      return column + " " + sign + (after ? " " : "= ") + value;
    }
    return "(%s %s %s OR %s = %s AND %s)"
        .formatted(column, sign, value, column, value, compare(bound, part + 1, after));
  }

  private static String bound(ColumnDef column) {
    String name = Link.quote(column.name());
    return switch (column.type().kind()) {
      case CHAR, VARCHAR, TEXT, BINARY, VARBINARY, BLOB -> "HEX(" + name + ")";
      default -> "CONCAT(" + name + ")";
    };
  }

  private static String literal(ColumnType type, String bound) {
    checkArgument(
        SAFE.matcher(bound).matches() && !bound.contains("--"),
        "Cannot use a bound of a key that is not plain");
    return switch (type.kind()) {
      case CHAR, VARCHAR, TEXT -> "_" + type.charset() + " X'" + bound + "'";
      case BINARY, VARBINARY, BLOB -> "X'" + bound + "'";
      case DATE, DATETIME, TIMESTAMP, TIME -> "'" + bound + "'";
      default -> bound;
    };
  }
}
