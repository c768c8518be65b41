package io.tidewater.format;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns, in the order of a row's cells.
 *
 * @param key the ids of the key columns; a table with none is a multiset of whole rows
 * @param merge null unless copied rows are to be compared with those that the table has
 */
public record TableShape(
    List<Column> columns,
    List<Integer> key,
    String doc,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable MergeMode merge) {
  public static final TableShape EMPTY = new TableShape(List.of(), List.of(), "");

  public TableShape {
    columns = List.copyOf(columns);
    key = List.copyOf(key);
  }

  public TableShape(List<Column> columns, List<Integer> key, String doc) {
    this(columns, key, doc, null);
  }

  public TableShape merging(@Nullable MergeMode mode) {
    return new TableShape(columns, key, doc, mode);
  }

  /** The same columns, with rows told apart by all of them. */
  public TableShape withoutKey() {
    return new TableShape(columns, List.of(), doc, merge);
  }

  public List<ValueType> types() {
    return columns.stream().map(Column::type).toList();
  }

  /**
   * Whether a row has NULL in its key, as one does that was stored before the key's columns came.
   */
  public boolean lacksKey(@Nullable Object[] row) {
    return key.stream().anyMatch(id -> row[indexOf(id)] == null);
  }

  /** The row with only the cells that tell it from others. */
  public @Nullable Object[] identityOf(@Nullable Object[] row) {
    @Nullable Object[] cells = new Object[columns.size()];
    for (int place : identity()) {
      cells[place] = row[place];
    }
    return cells;
  }

  public boolean keyed() {
    return !key.isEmpty();
  }

  /** The place of a column in a row, or -1. */
  public int indexOf(int columnId) {
    return Iterables.indexOf(columns, column -> column.id() == columnId);
  }

  /** The places of the cells that tell rows apart: the key, or else all of them. */
  public int[] identity() {
    return keyed()
        ? key.stream().mapToInt(this::indexOf).toArray()
        : IntStream.range(0, columns.size())
            .filter(i -> columns.get(i).id() != Column.STAMP)
            .toArray();
  }
}
