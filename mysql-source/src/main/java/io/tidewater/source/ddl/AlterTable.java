package io.tidewater.source.ddl;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.tidewater.source.schema.ColumnDef;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.schema.Key;
import io.tidewater.source.schema.TableDef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows the clauses of one ALTER TABLE, or throws {@link Unsure}. */
final class AlterTable {
  private static final String NEW_KEY = "changes the key";
  private static final String GENERATED_KEY = "my_row_id";
  private static final String CASCADES = "changes a foreign key that cascades";

  /**
   * A clause that gives a column a new name, definition or place.
   *
   * @param old null for a new column
   * @param after the column to follow; empty for the first place; null to stay, or go last
   */
  private record Clause(
      @Nullable ColumnDef old,
      String name,
      @Nullable ColumnSyntax syntax,
      @Nullable String after) {}

  private final TableDef table;
  private final Tokens sql;
  private final List<Clause> clauses = new ArrayList<>();
  private final List<ColumnDef> dropped = new ArrayList<>();
  private final Map<Integer, Object> fills = new HashMap<>();
  private Key key;
  private String charset;
  private String comment;
  private int lastColumnId;
  private boolean keyRedefined;

  private AlterTable(TableDef table, Tokens sql) {
    this.table = table;
    this.sql = sql;
    this.key = table.key();
    this.charset = table.options().charset();
    this.comment = table.options().comment();
    this.lastColumnId = table.lastColumnId();
  }

  static Altered apply(TableDef table, Tokens sql) {

    AlterTable alter = new AlterTable(table, sql);
    while (!sql.atEnd()) {
      alter.readClause();
      sql.take(",");
    }
    return alter.result();
  }

  static Altered dropIndex(TableDef table, String index) {
    Unsure.unless(!index.equalsIgnoreCase(table.key().index()), NEW_KEY);
    return new Altered(table, Map.of(), false);
  }

  private void readClause() {
    if (sql.take("ADD")) {
      add();
    } else if (sql.take("DROP")) {
      drop();
    } else if (sql.at("MODIFY", "CHANGE")) {
      boolean renames = sql.name().equalsIgnoreCase("CHANGE");
      sql.take("COLUMN");
      String old = sql.name();
      define(column(old), renames ? sql.name() : old);
    } else if (sql.take("RENAME", "COLUMN")) {
      ColumnDef old = column(sql.name());
      sql.expect("TO");
      clauses.add(new Clause(old, sql.name(), null, null));
    } else if (sql.take("RENAME")) {
      sql.next();
      String old = sql.name();
      sql.expect("TO");
      String name = sql.name();
      key = old.equalsIgnoreCase(table.key().index()) ? key.withIndex(name) : key;
    } else if (sql.take("ALTER")) {
      sql.skipClause(); // A default, visibility, or whether a check is enforced.
    } else {
      option();
    }
  }

  private void add() {
    if (sql.take("CONSTRAINT") && !sql.at("PRIMARY", "UNIQUE", "FOREIGN", "CHECK")) {
      sql.name();
    }
    Unsure.unless(!sql.at("PRIMARY"), NEW_KEY);
    if (sql.at("FOREIGN")) {
      while (!sql.atEnd() && !sql.at(",")) {
        Unsure.unless(!sql.at("CASCADE", "SET"), CASCADES);
        sql.skip();
      }
    } else if (sql.at("INDEX", "KEY", "UNIQUE", "FULLTEXT", "SPATIAL", "CHECK", "PARTITION")) {
      sql.skipClause();
    } else {
      sql.take("COLUMN");
      boolean list = sql.take("(");
      do {
        Unsure.unless(
            !sql.at("INDEX", "KEY", "UNIQUE", "PRIMARY", "CONSTRAINT", "FOREIGN"), Tokens.UNREAD);
        define(null, sql.name());
      } while (list && sql.take(","));
      Unsure.unless(!list || sql.take(")"), Tokens.UNREAD);
    }
  }

  private void drop() {
    Unsure.unless(!sql.at("PRIMARY"), NEW_KEY);
    Unsure.unless(!sql.at("PARTITION"), "drops a partition");
    if (sql.takeAny("INDEX", "KEY")) {
      dropIndex(table, sql.name());
    } else if (sql.at("CONSTRAINT", "FOREIGN", "CHECK")) {
      boolean anyKind = sql.name().equalsIgnoreCase("CONSTRAINT");
      sql.take("KEY");
      String name = sql.name();
      Unsure.unless(!anyKind || !name.equalsIgnoreCase(table.key().index()), NEW_KEY);
      Unsure.unless(
          table.foreignKeys().stream().noneMatch(foreign -> foreign.name().equalsIgnoreCase(name)),
          CASCADES);
    } else {
      sql.take("COLUMN");
      ColumnDef column = column(sql.name());
      Unsure.unless(!table.keyColumns().contains(column), NEW_KEY);
      dropped.add(column);
      sql.takeAny("RESTRICT", "CASCADE");
    }
  }

  private void define(@Nullable ColumnDef old, String name) {
    ColumnSyntax syntax = ColumnSyntax.read(name, sql);
    clauses.add(
        new Clause(
            old, name, syntax, sql.take("FIRST") ? "" : sql.take("AFTER") ? sql.name() : null));
  }

  private void option() {
    sql.take("DEFAULT");
    if (sql.takeAny("CHARSET", "COLLATE") || sql.take("CHARACTER", "SET")) {
      charset = ColumnSyntax.charset(sql);
    } else if (sql.take("COMMENT")) {
      sql.take("=");
      comment = sql.string();
    } else if (sql.take("ENGINE")) {
      Unsure.unless(sql.setting().equals(table.options().engine()), "changes the storage engine");
    } else if (sql.takeAny(
        "ALGORITHM",
        "LOCK",
        "AUTO_INCREMENT",
        "ROW_FORMAT",
        "KEY_BLOCK_SIZE",
        "COMPRESSION",
        "ENCRYPTION",
        "STATS_PERSISTENT",
        "STATS_AUTO_RECALC",
        "STATS_SAMPLE_PAGES",
        "TABLESPACE")) {
      sql.setting();
    } else if (sql.at("REORGANIZE", "COALESCE", "ANALYZE", "OPTIMIZE", "REBUILD")
        || sql.take("PARTITION", "BY")) {
      // These move rows between partitions, and come last.
      for (boolean reorganizes = sql.at("REORGANIZE"); !sql.atEnd(); sql.next()) {
        Unsure.unless(
            !reorganizes || !sql.at("IN"), "deletes the rows that new LIST partitions leave out");
      }
    } else {
      Unsure.unless(
          sql.take("FORCE")
              || sql.take("REMOVE", "PARTITIONING")
              || (sql.takeAny("ENABLE", "DISABLE") && sql.take("KEYS")),
          Tokens.UNREAD);
    }
  }

  /** Like MySQL: first every old column by its old name, then the new places in clause order. */
  private Altered result() {
    List<ColumnDef> columns = new ArrayList<>(table.columns());
    columns.removeAll(dropped);
    Map<Clause, ColumnDef> defined = new LinkedHashMap<>();
    for (Clause clause : clauses) {
      ColumnDef column = definition(clause);
      defined.put(clause, column);
      if (clause.old != null) {
        Unsure.unless(columns.contains(clause.old), Tokens.UNREAD);
        columns.set(columns.indexOf(clause.old), column);
      }
    }
    defined.forEach((clause, column) -> {
      String after = clause.after;
      if (after != null) {
        columns.remove(column);
        int previous = Iterables.indexOf(columns, other -> other.name().equalsIgnoreCase(after));
        Unsure.unless(previous >= 0 || after.isEmpty(), Tokens.UNREAD);
        // A session that generates invisible keys keeps such a key first, and the log does not
        // say.
        Unsure.unless(
            previous >= 0 || table.indexOf(GENERATED_KEY) < 0,
            "may or may not put a column before " + GENERATED_KEY);
        columns.add(previous + 1, column);
      } else if (clause.old == null) {
        columns.add(column);
      }
    });
    return new Altered(
        new TableDef(
            table.name(),
            List.copyOf(columns),
            lastColumnId,
            key,
            table.foreignKeys(),
            new TableDef.Options(table.options().engine(), charset, comment)),
        fills,
        keyRedefined);
  }

  private ColumnDef definition(Clause clause) {
    ColumnDef old = clause.old;
    if (clause.syntax == null) {
      return requireNonNull(old).withName(clause.name);
    }
    boolean inKey = old != null && table.keyColumns().contains(old);
    ColumnDef column =
        clause.syntax.in(
            charset,
            old == null ? ++lastColumnId : old.id(),
            inKey && table.key().index().equals(Key.PRIMARY));
    for (ColumnType.Label label : column.type().labels()) {
      boolean known =
          old != null && old.type().labels().contains(label) && sql.session().exactText();
      Unsure.unless(
          label.exact()
              && (known || Defaults.keepsText(column.type(), label.text(), sql.session())),
          "has a label that MySQL may have converted");
    }
    if (old != null) {
      Widening.check(table, old, column, sql.session());
      column = old.role() == ColumnDef.Role.INPUT ? column.withRole(old.role()) : column;
      Unsure.unless(!inKey || !column.nullable(), NEW_KEY);
      keyRedefined |= inKey;
    } else {
      Object fill = Defaults.of(column, clause.syntax.initial(), sql.session());
      if (fill != null) {
        fills.put(column.id(), fill);
      }
    }
    return column;
  }

  private ColumnDef column(String name) {
    int index = table.indexOf(name);
    Unsure.unless(index >= 0, "names an unknown column");
    return table.columns().get(index);
  }
}
