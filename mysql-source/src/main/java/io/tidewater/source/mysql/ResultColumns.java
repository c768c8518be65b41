package io.tidewater.source.mysql;

import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.source.ddl.TypeSyntax;
import io.tidewater.source.ddl.Unsure;
import io.tidewater.source.schema.ColumnDef;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.schema.Key;
import io.tidewater.source.schema.TableDef;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The definition of a view or a query, from what MySQL says of its result. */
final class ResultColumns {
  private ResultColumns() {}

  static TableDef of(TableName name, ResultSetMetaData result) throws SQLException {
    List<ColumnDef> columns = new ArrayList<>();
    for (int i = 1; i <= result.getColumnCount(); i++) {
      columns.add(
          new ColumnDef(
              i, result.getColumnLabel(i), type(name, result, i), true, ColumnDef.Role.PLAIN, ""));
    }
    return new TableDef(
        name, columns, columns.size(), Key.NONE, List.of(), new TableDef.Options("", "", ""));
  }

  private static ColumnType type(TableName table, ResultSetMetaData result, int column)
      throws SQLException {
    String name = result.getColumnTypeName(column);
    int precision = result.getPrecision(column);
    int scale = result.getScale(column);
    // A time's length tells its digits. Lengths of text and bytes vary with the plan, and mean
    // nothing here.
    String listed =
        switch (name.replace(" UNSIGNED", "")) {
          case "DECIMAL" -> "DECIMAL(%s,%s)".formatted(Math.max(precision, scale), scale);
          case "BIT" -> "BIT(" + precision + ")";
          case "TINYINT" -> precision == 1 ? name.replace("TINYINT", "TINYINT(1)") : name;
          case "DATETIME", "TIMESTAMP" ->
              name + "(" + Math.max(0, Math.min(6, precision - 20)) + ")";
          case "NULL", "ENUM", "SET", "CHAR", "VARCHAR" -> "TEXT";
          case "BINARY", "VARBINARY" -> "BLOB";
          default -> name;
        };
    try {
      return TypeSyntax.listed(listed, "utf8mb4");
    } catch (Unsure e) {
      throw new ReplicationException(
          table,
          "the type of its column " + result.getColumnLabel(column) + " is not known",
          "Cast it to another");
    }
  }
}
