package io.tidewater.integration.workload;

import java.util.ArrayList;
import java.util.List;

/** Random CREATE TABLE statements, with every kind of key. */
final class NewTables {
  private final Dice dice;
  private final Names names;
  private final ColumnTypes types;

  NewTables(Dice dice, Names names, ColumnTypes types) {
    this.dice = dice;
    this.names = names;
    this.types = types;
  }

  /** A table of that name, which may be a child of one of the others. */
  String create(String name, List<LiveTable> others) {
    List<String> parts = new ArrayList<>();
    for (int i = dice.between(1, 8); i > 0; i--) {
      parts.add(
          names.column()
              + " "
              + (dice.oneIn(6)
                  ? types.withDefault()
                  : types.any() + dice.pick("", "", "", " NOT NULL")));
    }
    if (dice.oneIn(4)) {
      String base = names.column();
      parts.add(base + " INT" + dice.pick("", " INVISIBLE"));
      parts.add(generatedFrom(base));
    }
    if (dice.oneIn(8)) {
      String id = names.column();
      return "CREATE TABLE %s (%s TINYINT PRIMARY KEY, %s) PARTITION BY RANGE (%s) (PARTITION p0 VALUES LESS THAN (20), PARTITION p1 VALUES LESS THAN (60), PARTITION p2 VALUES LESS THAN MAXVALUE)"
          .formatted(name, id, String.join(", ", parts), id);
    }
    List<LiveTable> parents =
        others.stream()
            .filter(table ->
                !table.primaryKey().isEmpty()
                    && table.partitions().isEmpty()
                    && table.primaryKey().stream().allMatch(LiveColumn::indexable))
            .toList();
    String keyed;
    if (!parents.isEmpty() && dice.oneIn(2)) {
      keyed = key() + ", " + foreignKey(dice.pick(parents));
    } else {
      keyed = dice.oneIn(10) ? tree(name) : key();
    }
    parts.add(dice.between(0, parts.size()), keyed);
    return "CREATE TABLE %s (%s)%s"
        .formatted(
            name, String.join(", ", parts), dice.oneIn(4) ? " CHARSET " + types.charset() : "");
  }

  /** The definition of a column that is computed from an integer or text column. */
  String generatedFrom(String base) {
    return names.column()
        + " "
        + dice.pick("BIGINT AS (CRC32(#))", "VARCHAR(20) AS (LEFT(HEX(#), 20))").replace("#", base)
        + dice.pick(" VIRTUAL", " STORED");
  }

  private String key() {
    String a = names.column();
    return switch (dice.between(0, 9)) {
      case 0, 1 -> a + " " + dice.pick("INT", "BIGINT UNSIGNED") + " AUTO_INCREMENT PRIMARY KEY";
      case 2, 3 -> a + " " + types.key() + " PRIMARY KEY";
      case 4, 5 -> {
        String b = names.column();
        yield "%s %s, %s %s, PRIMARY KEY (%s, %s%s)"
            .formatted(a, types.key(), b, types.key(), b, a, dice.pick("", "", " DESC"));
      }
      case 6 -> a + " " + types.key() + " NOT NULL UNIQUE";
      case 7 -> dice.pick(a + " TEXT, PRIMARY KEY (" + a + "(5))", a + " INT NULL UNIQUE");
      default -> a + " INT";
    };
  }

  private String foreignKey(LiveTable parent) {
    List<String> columns = new ArrayList<>();
    StringBuilder definitions = new StringBuilder();
    for (LiveColumn referenced : parent.primaryKey()) {
      String column = names.column();
      columns.add(column);
      definitions
          .append(column)
          .append(' ')
          .append(referenced.collated(referenced.fullType()))
          .append(" NULL, ");
    }
    return definitions
        + references(
            String.join(", ", columns), parent.name(), LiveTable.names(parent.primaryKey()));
  }

  private String tree(String name) {
    String id = names.column();
    String parent = names.column();
    return id + " INT PRIMARY KEY, " + parent + " INT, " + references(parent, name, id);
  }

  // MySQL's own name for the constraint would be too long for a table with a long name.
  private String references(String columns, String parent, String parentColumns) {
    return "CONSTRAINT fk%d FOREIGN KEY (%s) REFERENCES %s (%s) ON DELETE %s ON UPDATE %s"
        .formatted(
            dice.between(0, 999_999),
            columns,
            parent,
            parentColumns,
            dice.pick("CASCADE", "CASCADE", "SET NULL"),
            dice.pick("CASCADE", "CASCADE", "SET NULL", "RESTRICT"));
  }
}
