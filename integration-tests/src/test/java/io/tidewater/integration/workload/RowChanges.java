package io.tidewater.integration.workload;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Random INSERT, REPLACE, UPDATE and DELETE statements. */
final class RowChanges {
  private final Dice dice;
  private final Values values;

  RowChanges(Dice dice) {
    this.dice = dice;
    this.values = new Values(dice);
  }

  String any(LiveTable table) {
    return switch (dice.between(0, 9)) {
      case 0, 1, 2 -> insert(table, 4);
      case 3 -> "REPLACE" + rows(table, 3);
      case 4 ->
          "INSERT IGNORE"
              + rows(table, 3)
              + " ON DUPLICATE KEY UPDATE "
              + assignments(table, table.writable());
      case 5, 6 -> update(table, table.writable());
      case 7 -> update(table, table.primaryKey().isEmpty() ? table.writable() : table.primaryKey());
      case 8 -> editJson(table).orElseGet(() -> update(table, table.writable()));
      default -> "DELETE FROM " + table.name() + someRows(3);
    };
  }

  /**
   * Statements that give a new table its rows. An INSERT cannot look up parents in its own table.
   */
  List<String> fill(LiveTable table) {
    int links = table.selfReference().isEmpty() ? 0 : 4;
    return Stream.concat(
            Stream.of(insert(table, 16)),
            Stream.generate(() -> update(table, table.selfReference())).limit(links))
        .toList();
  }

  private String insert(LiveTable table, int mostRows) {
    return "INSERT IGNORE" + rows(table, mostRows);
  }

  /** An update that MySQL can log as a partial one, if the table has a JSON column. */
  Optional<String> editJson(LiveTable table) {
    return table.writable().stream()
        .filter(column -> column.type().equals("json"))
        .findFirst()
        .map(column -> {
          String edit =
              dice.pick(
                  "JSON_SET(#, '$.k', " + dice.between(0, 99) + ")",
                  "JSON_REMOVE(#, '$.pad')",
                  "JSON_REPLACE(#, '$[0]', 'é')");
          return "UPDATE "
              + table.name()
              + " SET "
              + column.name()
              + " = "
              + edit.replace("#", column.name())
              + someRows(6);
        });
  }

  private String update(LiveTable table, List<LiveColumn> candidates) {
    return "UPDATE IGNORE " + table.name() + " SET " + assignments(table, candidates) + someRows(5);
  }

  private String rows(LiveTable table, int most) {
    Supplier<String> row =
        () -> {
          int parentRow = dice.between(0, 5);
          String cells =
              table.writable().stream()
                  .map(column ->
                      table.selfReference().contains(column)
                          ? "NULL"
                          : value(table, column, parentRow))
                  .collect(joining(", ", "(", ")"));
          // Twins matter to a table with no key.
          return dice.oneIn(8) ? cells + ", " + cells : cells;
        };
    return " INTO %s (%s) VALUES %s"
        .formatted(
            table.name(),
            LiveTable.names(table.writable()),
            dice.several(Math.max(1, most / 2), most, ", ", row));
  }

  private String assignments(LiveTable table, List<LiveColumn> candidates) {
    int parentRow = dice.between(0, 5);
    return dice.some(candidates, 3).stream()
        .map(column -> column.name() + " = " + value(table, column, parentRow))
        .collect(joining(", "));
  }

  private String value(LiveTable table, LiveColumn column, int parentRow) {
    List<LiveTable.KeyPart> foreignKey = table.foreignKey();
    for (LiveTable.KeyPart part : foreignKey) {
      if (part.column().equals(column.name())) {
        String key =
            foreignKey.stream().map(LiveTable.KeyPart::parentColumn).collect(joining(", "));
        // The derived table lets a table that is its own parent be read while it is written.
        return "(SELECT * FROM (SELECT %s FROM %s ORDER BY %s LIMIT %d, 1) parent)"
            .formatted(part.parentColumn(), part.parent(), key, parentRow);
      }
    }
    return column.nullable() && dice.oneIn(20) ? "DEFAULT" : values.of(column);
  }

  private String someRows(int most) {
    return " ORDER BY RAND(%d) LIMIT %d".formatted(dice.between(0, 999), dice.between(1, most));
  }
}
