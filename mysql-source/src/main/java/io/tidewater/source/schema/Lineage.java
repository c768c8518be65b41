package io.tidewater.source.schema;

import io.tidewater.format.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A captured table with every table whose changes can cascade into it.
 *
 * @param tables the captured table first
 */
public record Lineage(List<TableDef> tables) {
  public TableDef table() {
    return tables.get(0);
  }

  public Optional<TableDef> find(TableName name) {
    return tables.stream().filter(table -> table.name().equals(name)).findFirst();
  }

  /** The names of the tables, and of parents that a foreign key names but that do not exist. */
  public Set<TableName> names() {
    return Stream.concat(
            Stream.of(table().name()),
            tables.stream().flatMap(table -> table.foreignKeys().stream()).map(ForeignKey::parent))
        .collect(Collectors.toSet());
  }

  /** Takes one table's new definition, whose key and foreign keys still have the old names. */
  public Lineage altered(TableDef after) {
    TableDef before = find(after.name()).orElseThrow();
    UnaryOperator<String> names =
        old -> {
          int index = before.indexOf(old);
          return after.columns().stream()
              .filter(column -> index >= 0 && column.id() == before.columns().get(index).id())
              .map(ColumnDef::name)
              .findFirst()
              .orElse(old);
        };
    return new Lineage(
        tables.stream()
            .map(table ->
                (table.name().equals(after.name()) ? after : table).renamed(after.name(), names))
            .toList());
  }

  /** Whether this, kept up from the binlog, is what MySQL's dictionary lists. */
  public boolean matches(Lineage listed) {
    return table().key().equals(listed.table().key())
        && tables.size() == listed.tables.size()
        && IntStream.range(0, tables.size())
            .allMatch(i -> tables.get(i).matches(listed.tables.get(i)));
  }
}
