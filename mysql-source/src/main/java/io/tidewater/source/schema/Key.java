package io.tidewater.source.schema;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The unique index on NOT NULL columns that tells a table's rows apart.
 *
 * @param prefixed the index holds only the start of some column
 */
public record Key(String index, List<String> columns, List<Boolean> descending, boolean prefixed) {
  public static final String PRIMARY = "PRIMARY";
  public static final Key NONE = new Key("", List.of(), List.of(), false);

  public Key withIndex(String name) {
    return new Key(name, columns, descending, prefixed);
  }

  Key renamed(UnaryOperator<String> names) {
    return new Key(index, columns.stream().map(names).toList(), descending, prefixed);
  }
}
