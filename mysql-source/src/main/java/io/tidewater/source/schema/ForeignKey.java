package io.tidewater.source.schema;

import io.tidewater.format.TableName;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** A foreign key that changes rows by itself, which leaves no trace in the binlog. */
public record ForeignKey(
    String name,
    List<String> columns,
    TableName parent,
    List<String> parentColumns,
    Action onDelete,
    Action onUpdate) {
  public enum Action {
    NONE,
    CASCADE,
    SET_NULL
  }

  /** Column names have no case, and the dictionary spells these as their authors did. */
  public ForeignKey {
    columns = lowerCase(columns);
    parentColumns = lowerCase(parentColumns);
  }

  private static List<String> lowerCase(List<String> names) {
    return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
  }

  ForeignKey renamed(UnaryOperator<String> own, UnaryOperator<String> parents) {
    return new ForeignKey(
        name,
        columns.stream().map(own).toList(),
        parent,
        parentColumns.stream().map(parents).toList(),
        onDelete,
        onUpdate);
  }
}
