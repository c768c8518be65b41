package io.tidewater.integration.workload;

import static java.util.stream.Collectors.joining;

import io.tidewater.sandbox.mysql.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table as MySQL has it now. Asking MySQL spares the generator a model of what each DDL does. All
 * names are in backquotes.
 */
record LiveTable(
    String name, List<LiveColumn> columns, List<KeyPart> keyParts, List<String> partitions) {
  private static final String PRIMARY = "`PRIMARY`";

  /** A column of a primary, unique or foreign key. Only a foreign key has a parent. */
  record KeyPart(
      String key, String column, @Nullable String parent, @Nullable String parentColumn) {}

  static LiveTable of(Session mysql, String table) {
    String where = " WHERE table_schema = DATABASE() AND table_name = ?";
    List<KeyPart> keyParts =
        mysql.query(
            "SELECT constraint_name, column_name, referenced_table_name, referenced_column_name"
                + " FROM information_schema.key_column_usage"
                + where
                + " ORDER BY constraint_name, ordinal_position",
            row -> new KeyPart(quoted(row, 1), quoted(row, 2), quoted(row, 3), quoted(row, 4)),
            table);
    List<String> partitions =
        mysql.query(
            "SELECT partition_name FROM information_schema.partitions"
                + where
                + " AND partition_name IS NOT NULL ORDER BY 1",
            row -> quoted(row, 1),
            table);
    return new LiveTable(Session.quote(table), LiveColumn.of(mysql, table), keyParts, partitions);
  }

  private static @Nullable String quoted(ResultSet row, int index) throws SQLException {
    String name = row.getString(index);
    return name == null ? null : Session.quote(name);
  }

  List<LiveColumn> writable() {
    return columns.stream().filter(column -> !column.generated()).toList();
  }

  List<LiveColumn> primaryKey() {
    return keyParts.stream()
        .filter(part -> part.key().equals(PRIMARY))
        .flatMap(this::column)
        .toList();
  }

  /** The parts of the table's foreign key; the generator gives a table at most one. */
  List<KeyPart> foreignKey() {
    return keyParts.stream().filter(part -> part.parent() != null).toList();
  }

  /** The column by which a row points at another of this table, if there is one. */
  List<LiveColumn> selfReference() {
    return foreignKey().stream()
        .filter(part -> name.equals(part.parent()))
        .flatMap(this::column)
        .toList();
  }

  private Stream<LiveColumn> column(KeyPart part) {
    return columns.stream().filter(column -> column.name().equals(part.column()));
  }

  List<String> uniqueKeys() {
    return keyParts.stream()
        .filter(part -> part.parent() == null)
        .map(KeyPart::key)
        .distinct()
        .toList();
  }

  static String names(List<LiveColumn> columns) {
    return columns.stream().map(LiveColumn::name).collect(joining(", "));
  }
}
