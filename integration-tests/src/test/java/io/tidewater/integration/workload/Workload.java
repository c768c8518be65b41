package io.tidewater.integration.workload;

import io.tidewater.sandbox.mysql.Session;
import java.util.List;
import java.util.Map;

/**
 * What one seed does to a database: rounds of changes, source restarts, and a comparison after
 * each.
 */
public final class Workload {
  private static final int ROUNDS = 3;
  private static final int STEPS = 20;
  private static final int MOST_TABLES = 6;

  private final Session mysql;
  private final Script script;
  private final Dice dice;
  private final Names names;
  private final RowChanges rows;
  private final NewTables newTables;
  private final Alterations alterations;
  private final List<String> notOurs;
  private List<LiveTable> tables = List.of();
  private boolean sourceStopped;

  /**
   * {@code mysql} is the session in which the script runs. Tables that it has already are left
   * alone.
   */
  public Workload(long seed, Session mysql, Script script) {
    this.mysql = mysql;
    this.script = script;
    this.dice = new Dice(seed);
    this.names = new Names(dice);
    this.rows = new RowChanges(dice);
    ColumnTypes types = new ColumnTypes(dice, mysql);
    this.newTables = new NewTables(dice, names, types);
    this.alterations = new Alterations(dice, names, types, newTables);
    this.notOurs = tableNames();
  }

  public void run() {
    script.require("SET sql_mode = 'ALLOW_INVALID_DATES'");
    for (int wanted = dice.between(2, 4); tables.size() < wanted; ) {
      create(names.table());
    }
    script.directive("stream");
    for (int round = 0; round < ROUNDS; round++) {
      int stopAt = dice.oneIn(3) ? -1 : dice.between(0, STEPS - 1);
      for (int step = 0; step < STEPS; step++) {
        if (step == stopAt) {
          stopSource();
        }
        step();
        if (dice.oneIn(8)) {
          startSource();
        }
      }
      startSource();
      script.directive("sync");
    }
  }

  private void step() {
    if (tables.isEmpty()) {
      create(names.table());
      return;
    }
    LiveTable table = dice.pick(tables);
    switch (dice.between(0, 19)) {
      case 0, 1, 2, 3 -> alter(table);
      case 4, 5 -> replace(table);
      case 6, 7, 8 -> transaction();
      case 9, 10 -> withSessionSwitch(table);
      case 11 -> xa();
      case 12 -> script.require("SET time_zone = " + dice.pick("DEFAULT", "'+00:00'", "'-11:30'"));
      default -> script.attempt(rows.any(table));
    }
  }

  private void alter(LiveTable table) {
    String statement = alterations.any(table);
    // A setting, not a clause, so that the source still sees the plain statement.
    script.require("SET old_alter_table = " + Alterations.needsTableCopy(statement));
    ddl(statement);
  }

  private void changeRows() {
    for (int i = dice.between(1, 4); i > 0; i--) {
      script.attempt(rows.any(dice.pick(tables)));
    }
  }

  private void transaction() {
    script.require("BEGIN");
    changeRows();
    if (dice.oneIn(4)) {
      script.require("SAVEPOINT s");
      changeRows();
      script.attempt("ROLLBACK TO s");
      changeRows();
    }
    script.require(dice.oneIn(5) ? "ROLLBACK" : "COMMIT");
  }

  private void withSessionSwitch(LiveTable table) {
    Map.Entry<String, String> setting =
        dice.pick(
            List.of(
                Map.entry("binlog_transaction_compression", "ON"),
                Map.entry("binlog_row_value_options", "PARTIAL_JSON"),
                Map.entry("binlog_row_image", dice.pick("MINIMAL", "NOBLOB")),
                Map.entry("binlog_format", dice.pick("STATEMENT", "MIXED")),
                Map.entry("binlog_rows_query_log_events", "ON"),
                Map.entry("foreign_key_checks", "OFF")));
    script.require("SET %s = '%s'".formatted(setting.getKey(), setting.getValue()));
    rows.editJson(table).ifPresent(script::attempt);
    transaction();
    script.require("SET " + setting.getKey() + " = DEFAULT");
  }

  private void xa() {
    // The name is shared by all sessions of the server.
    String xid = "'" + Long.toHexString(dice.bits()) + "'";
    script.require("XA START " + xid);
    changeRows();
    script.require("XA END " + xid);
    if (dice.oneIn(4)) {
      script.require("XA COMMIT " + xid + " ONE PHASE");
      return;
    }
    script.require("XA PREPARE " + xid);
    if (dice.oneIn(5)) {
      stopSource();
      startSource();
    }
    script.require(dice.pick("XA COMMIT ", "XA COMMIT ", "XA ROLLBACK ") + xid);
  }

  // Statements that empty a whole table, or put another in its place.
  private void replace(LiveTable table) {
    String name = table.name();
    switch (dice.between(tables.size() < MOST_TABLES ? 0 : 2, 8)) {
      case 0 -> create(names.table());
      case 1 ->
          ddl("CREATE TABLE " + names.table() + dice.pick(" LIKE ", " AS SELECT * FROM ") + name);
      case 2 -> ddl("TRUNCATE " + name);
      case 3 ->
          ddl(
              dice.pick("RENAME TABLE " + name + " TO ", "ALTER TABLE " + name + " RENAME ")
                  + names.table());
      case 4 ->
          ddl(
              "RENAME TABLE %1$s TO swapped, %2$s TO %1$s, swapped TO %2$s"
                  .formatted(name, dice.pick(tables).name()));
      case 5 -> ddl("DROP TABLE " + name);
      case 6 -> {
        ddl("DROP TABLE " + name);
        create(name);
      }
      default -> swapWithShadow(table);
    }
  }

  // As gh-ost does, or by exchanging a partition.
  private void swapWithShadow(LiveTable table) {
    script.attempt("CREATE TABLE _shadow LIKE " + table.name());
    if (table.partitions().isEmpty()) {
      script.attempt("ALTER TABLE _shadow ADD " + names.column() + " INT DEFAULT 6 FIRST");
      script.attempt(
          "INSERT IGNORE INTO _shadow (%1$s) SELECT %1$s FROM %2$s LIMIT 9"
              .formatted(LiveTable.names(table.writable()), table.name()));
      script.attempt(
          "RENAME TABLE %1$s TO swapped, _shadow TO %1$s, swapped TO _shadow"
              .formatted(table.name()));
    } else {
      script.attempt("ALTER TABLE _shadow REMOVE PARTITIONING");
      script.attempt(
          "ALTER TABLE %s EXCHANGE PARTITION %s WITH TABLE _shadow"
              .formatted(table.name(), dice.pick(table.partitions())));
    }
    // A parent cannot be dropped, and takes its children along to the new name.
    ddl("DROP TABLE _shadow");
    if (tableNames().contains("_shadow")) {
      ddl("RENAME TABLE _shadow TO " + names.table());
    }
  }

  private void create(String name) {
    boolean invisibleKey = dice.oneIn(5);
    if (invisibleKey) {
      script.require("SET sql_generate_invisible_primary_key = ON");
    }
    ddl(newTables.create(name, tables));
    if (invisibleKey) {
      script.require("SET sql_generate_invisible_primary_key = OFF");
    }
    if (!dice.oneIn(8)) {
      tables.stream()
          .filter(table -> table.name().equals(name))
          .forEach(table -> rows.fill(table).forEach(script::attempt));
    }
  }

  private void ddl(String statement) {
    script.attempt(statement);
    tables =
        tableNames().stream()
            .filter(name -> !notOurs.contains(name))
            .map(name -> LiveTable.of(mysql, name))
            .filter(table -> !table.writable().isEmpty())
            .toList();
  }

  private List<String> tableNames() {
    return mysql.strings("SHOW TABLES");
  }

  private void stopSource() {
    if (!sourceStopped) {
      script.directive("stop-source");
      sourceStopped = true;
    }
  }

  private void startSource() {
    if (sourceStopped) {
      script.directive("start-source");
      sourceStopped = false;
    }
  }
}
