package io.tidewater.integration.workload;

import static java.util.stream.Collectors.joining;

/**
 * Random ALTER TABLE statements: those that leave the rows as they are, and those that rewrite
 * them.
 */
final class Alterations {
  private final Dice dice;
  private final Names names;
  private final ColumnTypes types;
  private final NewTables newTables;

  Alterations(Dice dice, Names names, ColumnTypes types, NewTables newTables) {
    this.dice = dice;
    this.names = names;
    this.types = types;
    this.newTables = newTables;
  }

  /** One to three clauses, each about another column. */
  String any(LiveTable table) {
    if (!table.partitions().isEmpty() && dice.oneIn(2)) {
      return "ALTER TABLE "
          + table.name()
          + dice.pick(" DROP", " TRUNCATE")
          + " PARTITION "
          + dice.pick(table.partitions());
    }
    String clauses =
        dice.some(table.writable(), dice.oneIn(2) ? 1 : 3).stream()
            .map(column -> dice.oneIn(3) ? rewriting(table, column) : inPlace(table, column))
            .collect(joining(", "));
    return "ALTER TABLE "
        + table.name()
        + " "
        + clauses
        + (dice.oneIn(10) ? ", ALGORITHM = COPY" : "");
  }

  /**
   * Whether InnoDB cannot be trusted to run the statement in place. Several clauses at once, such
   * as a swap of two column names, have crashed MySQL 8.0.33 and 8.4.2. A new unique key has
   * crashed 9.6.0.
   */
  static boolean needsTableCopy(String statement) {
    return statement.matches(".*(, [A-Z]|ADD UNIQUE).*");
  }

  private String inPlace(LiveTable table, LiveColumn column) {
    String name = column.name();
    String same = column.definition(column.fullType());
    return switch (dice.between(0, 12)) {
      case 0, 1 ->
          "ADD "
              + names.column()
              + " "
              + types.any()
              + dice.pick("", "", " INVISIBLE")
              + place(table, column);
      case 2 -> "ADD COLUMN " + names.column() + " " + types.withDefault() + place(table, column);
      case 3 -> "DROP COLUMN " + name;
      case 4 -> "RENAME COLUMN " + name + " TO " + names.column();
      case 5 -> "CHANGE " + name + " " + names.column() + " " + same + place(table, column);
      case 6 -> "MODIFY " + name + " " + same + " COMMENT 'it''s é'" + place(table, column);
      case 7, 8 -> "MODIFY " + name + " " + column.definition(wider(column));
      case 9 ->
          "ALTER "
              + name
              + dice.pick(
                  " DROP DEFAULT",
                  " SET INVISIBLE",
                  " SET VISIBLE",
                  column.integer() ? " SET DEFAULT 5" : " DROP DEFAULT");
      case 10 ->
          "MODIFY "
              + name
              + " "
              + column.collated(column.fullType())
              + (column.nullable() ? " NOT NULL" : " NULL");
      case 11 -> column.indexable() ? "ADD INDEX (" + name + ")" : "COMMENT = 'a table'";
      default -> {
        String other = dice.pick(table.writable()).name();
        yield other.equals(name)
            ? "FORCE"
            : "RENAME COLUMN %1$s TO %2$s, RENAME COLUMN %2$s TO %1$s".formatted(name, other);
      }
    };
  }

  private String rewriting(LiveTable table, LiveColumn column) {
    String name = column.name();
    String dropKey = table.primaryKey().isEmpty() ? "" : "DROP PRIMARY KEY, ";
    return switch (dice.between(0, 8)) {
      case 0, 1 ->
          "MODIFY "
              + name
              + " "
              + dice.pick(
                  "TINYINT",
                  "BIGINT UNSIGNED",
                  "DECIMAL(6,1)",
                  "DOUBLE",
                  "VARCHAR(3)",
                  "TEXT",
                  "VARBINARY(9)");
      case 2 -> "MODIFY " + name + " " + alike(column);
      // MySQL keeps the bytes of ENUM and SET labels, which may be no text in the new character
      // set.
      case 3 ->
          table.columns().stream().anyMatch(each -> each.type().matches("enum|set"))
              ? "FORCE"
              : "CONVERT TO CHARACTER SET " + types.charset();
      case 4 -> dropKey + "ADD " + names.column() + " INT AUTO_INCREMENT PRIMARY KEY FIRST";
      case 5 ->
          column.indexable()
              ? dice.pick(dropKey + "ADD PRIMARY KEY (", "ADD UNIQUE (") + name + ")"
              : "ENGINE = InnoDB";
      case 6 ->
          table.uniqueKeys().isEmpty() ? "FORCE" : "DROP INDEX " + dice.pick(table.uniqueKeys());
      case 7 -> "DROP " + name + ", ADD " + name + " " + types.any();
      default ->
          "ADD "
              + (column.integer() || column.type().equals("varchar")
                  ? newTables.generatedFrom(name)
                  : names.column() + " INT AS (42) STORED");
    };
  }

  private static String wider(LiveColumn column) {
    return switch (column.type()) {
      case "tinyint", "smallint", "mediumint", "int" ->
          column.unsigned() ? "BIGINT UNSIGNED" : "BIGINT";
      case "varchar", "varbinary" -> column.type() + "(" + (column.size() + 60) + ")";
      case "tinytext", "text" -> "MEDIUMTEXT";
      case "tinyblob", "blob" -> "LONGBLOB";
      case "decimal" -> "DECIMAL(%d,%d)".formatted(Math.min(65, column.size() + 5), column.scale());
      case "float" -> "DOUBLE";
      case "datetime", "timestamp", "time" -> column.type() + "(6)";
      case "enum", "set" ->
          column.fullType().replaceFirst("\\)$", ",'more" + column.fullType().length() + "')");
      default -> column.fullType();
    };
  }

  // A change that looks harmless but alters what the values read as.
  private String alike(LiveColumn column) {
    return switch (column.type()) {
      case "date", "datetime", "timestamp" -> dice.pick("DATE", "DATETIME", "TIMESTAMP(2) NULL");
      case "time" -> "TIME(" + dice.between(0, 6) + ")";
      case "enum", "set" -> column.type() + "('2','B','a')";
      case "char", "varchar" ->
          dice.pick("CHAR(80)", "VARCHAR(300)") + " CHARSET " + types.charset();
      case "binary", "varbinary" -> "BINARY(20)";
      case "decimal" -> "DECIMAL(65," + dice.between(0, 30) + ")";
      default ->
          column.integer()
              ? column.type() + (column.unsigned() ? "" : " UNSIGNED")
              : column.definition(column.fullType());
    };
  }

  private String place(LiveTable table, LiveColumn moved) {
    String other = dice.pick(table.columns()).name();
    return dice.pick("", " FIRST", other.equals(moved.name()) ? "" : " AFTER " + other);
  }
}
