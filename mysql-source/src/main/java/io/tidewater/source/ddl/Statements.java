package io.tidewater.source.ddl;

import com.google.common.base.Splitter;
import io.tidewater.format.TableName;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Tells what kind a statement is, and which tables it names. */
public final class Statements {
  private static final Statement HARMLESS = new Statement.Harmless();
  private static final String[] WITHOUT_ROWS = {
    "VIEW",
    "TRIGGER",
    "PROCEDURE",
    "FUNCTION",
    "EVENT",
    "USER",
    "ROLE",
    "TABLESPACE",
    "SERVER",
    "DEFINER",
    "ALGORITHM",
    "SQL",
    "OR",
    "AGGREGATE",
    "UNDO",
    "LOGFILE",
    "RESOURCE",
    "INSTANCE",
    "LIBRARY",
    "TEMPORARY",
    "DATABASE",
    "SCHEMA"
  };

  private Statements() {}

  public static Statement parse(String sql, Session session) {
    try {
      return parse(new Tokens(sql, session));
    } catch (RuntimeException e) { // The lexer has limits of its own, and none may stop the stream.
      String text = sql.toLowerCase(Locale.ROOT);
      return new Statement.Opaque(
          table ->
              !session.exactText()
                  || Splitter.onPattern("[`\"]")
                      .splitToStream(table.table().toLowerCase(Locale.ROOT))
                      .allMatch(text::contains),
          "a statement that could not be read names it");
    }
  }

  /** A write in statement format. Through triggers and views it can reach any table nearby. */
  public static Statement write(Session session) {
    Set<String> databases = session.updatedDatabases();
    return new Statement.Write(
        table -> databases.isEmpty() || databases.contains(table.database()),
        "a write was logged as a statement");
  }

  private static Statement parse(Tokens sql) {
    if (sql.at(
        "INSERT", "REPLACE", "UPDATE", "DELETE", "LOAD", "SELECT", "DO", "CALL", "WITH", "(")) {
      return write(sql.session());
    }
    if (sql.at(
            "GRANT",
            "REVOKE",
            "FLUSH",
            "ANALYZE",
            "SET",
            "SAVEPOINT",
            "RELEASE",
            "INSTALL",
            "UNINSTALL")
        || sql.atEnd()) {
      return HARMLESS;
    }
    if (sql.take("TRUNCATE")) {
      sql.take("TABLE");
      TableName table = sql.tableName();
      sql.expectEnd();
      return sql.session().temporaryTables()
          ? replace("it may have been truncated", table)
          : new Statement.Truncate(table);
    }
    if (sql.take("OPTIMIZE") && sql.takeAny("TABLE", "TABLES")) {
      return rebuild(tableList(sql), sql);
    }
    if (sql.take("CREATE")) {
      return create(sql);
    }
    if (sql.take("DROP")) {
      return drop(sql);
    }
    if (sql.take("ALTER", "TABLE")) {
      return alter(sql.tableName(), sql);
    }
    if (sql.take("RENAME") && sql.takeAny("TABLE", "TABLES")) {
      return new Statement.Replace(tableList(sql), "a table was renamed");
    }
    sql.take("ALTER");
    return withoutRows(sql);
  }

  private static Statement create(Tokens sql) {
    if (sql.take("TABLE")) {
      return sql.take("IF", "NOT", "EXISTS")
          ? new Statement.CreateIfAbsent(sql.tableName())
          : replace("it was created", sql.tableName());
    }
    sql.takeAny("UNIQUE", "FULLTEXT", "SPATIAL");
    if (sql.take("INDEX")) {
      while (!sql.take("ON")) {
        sql.skip();
      }
      return rebuild(Set.of(sql.tableName()), sql);
    }
    return sql.at("REFERENCE") ? HARMLESS : withoutRows(sql);
  }

  private static Statement drop(Tokens sql) {
    if (sql.takeAny("TABLE", "TABLES")) {
      sql.take("IF", "EXISTS");
      return new Statement.Replace(tableList(sql), "it was dropped");
    }
    if (sql.takeAny("DATABASE", "SCHEMA")) {
      sql.take("IF", "EXISTS");
      String database = sql.session().names().apply(sql.name());
      return new Statement.Opaque(
          table -> table.database().equals(database), "its database was dropped");
    }
    if (sql.take("INDEX")) {
      String index = sql.name();
      sql.expect("ON");
      return new Statement.Alter(
          Set.of(sql.tableName()), sql.session(), table -> AlterTable.dropIndex(table, index));
    }
    return sql.at("SPATIAL") ? HARMLESS : withoutRows(sql);
  }

  private static Statement alter(TableName table, Tokens clauses) {
    Set<TableName> others = new HashSet<>();
    for (Tokens sql = clauses.fork(); !sql.atEnd(); ) {
      if (sql.take("WITH", "TABLE")) {
        others.add(sql.tableName());
      } else if (!sql.take("RENAME")) {
        sql.skip();
      } else if (!sql.at("COLUMN", "INDEX", "KEY")) {
        sql.takeAny("TO", "AS", "=");
        others.add(sql.tableName());
      }
    }
    if (others.isEmpty() && !clauses.session().temporaryTables()) {
      return new Statement.Alter(
          Set.of(table),
          clauses.session(),
          definition -> AlterTable.apply(definition, clauses.fork()));
    }
    others.add(table);
    return new Statement.Replace(others, "a table was renamed, or a partition exchanged");
  }

  private static Set<TableName> tableList(Tokens sql) {
    Set<TableName> tables = new HashSet<>();
    do {
      tables.add(sql.tableName());
    } while (sql.takeAny(",", "TO"));
    sql.takeAny("RESTRICT", "CASCADE");
    sql.expectEnd();
    return tables;
  }

  private static Statement rebuild(Set<TableName> tables, Tokens sql) {
    return new Statement.Alter(tables, sql.session(), table -> new Altered(table, Map.of(), false));
  }

  private static Statement replace(String reason, TableName table) {
    return new Statement.Replace(Set.of(table), reason);
  }

  private static Statement withoutRows(Tokens sql) {
    Unsure.unless(sql.at(WITHOUT_ROWS), Tokens.UNREAD);
    return HARMLESS;
  }
}
