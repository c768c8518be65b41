package io.tidewater.source.schema;

import com.google.common.collect.Iterables;
import io.tidewater.format.TableName;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A MySQL table. */
public record TableDef(
    TableName name,
    List<ColumnDef> columns,
    int lastColumnId,
    Key key,
    List<ForeignKey> foreignKeys,
    Options options) {
  public record Options(String engine, String charset, String comment) {}

  public boolean keyed() {
    return !key.columns().isEmpty();
  }

  /** The place of a column, or -1. Column names have no case. */
  public int indexOf(String column) {
    return Iterables.indexOf(columns, candidate -> candidate.name().equalsIgnoreCase(column));
  }

  /** A column that the table is known to have. */
  public ColumnDef column(String name) {
    return columns.get(indexOf(name));
  }

  public List<ColumnDef> keyColumns() {
    return key.columns().stream().map(this::column).toList();
  }

  public TableDef withColumns(List<ColumnDef> others) {
    return new TableDef(name, others, lastColumnId, key, foreignKeys, options);
  }

  /** Follows renamed columns of a table, this one or a parent, in the key and the foreign keys. */
  TableDef renamed(TableName table, UnaryOperator<String> names) {
    UnaryOperator<String> own = table.equals(name) ? names : UnaryOperator.identity();
    return new TableDef(
        name,
        columns,
        lastColumnId,
        key.renamed(own),
        foreignKeys.stream()
            .map(foreign ->
                foreign.renamed(
                    own, foreign.parent().equals(table) ? names : UnaryOperator.identity()))
            .toList(),
        options);
  }

  boolean matches(TableDef listed) {
    return name.equals(listed.name)
        && columns.size() == listed.columns.size()
        && IntStream.range(0, columns.size())
            .allMatch(i -> columns.get(i).matches(listed.columns.get(i)))
        && foreignKeys.equals(listed.foreignKeys)
        && options.charset.equals(listed.options.charset);
  }
}
