package io.tidewater.format;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A table's columns, in the order of a row's cells.
 *
 * @param key the ids of the key columns; a table with none is a multiset of whole rows
 */
public record TableShape(List<Column> columns, List<Integer> key, String doc) {
  public static final TableShape EMPTY = new TableShape(List.of(), List.of(), "");

  public TableShape {
    columns = List.copyOf(columns);
    key = List.copyOf(key);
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
        : IntStream.range(0, columns.size()).toArray();
  }
}
