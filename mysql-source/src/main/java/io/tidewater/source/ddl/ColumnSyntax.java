package io.tidewater.source.ddl;

import io.tidewater.source.debezium.SqlLexer;
import io.tidewater.source.debezium.SqlLexer.Token;
import io.tidewater.source.schema.ColumnDef;
import io.tidewater.source.schema.ColumnDef.Role;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.value.Charsets;
import org.jspecify.annotations.Nullable;

/**
 * A column as ADD, MODIFY or CHANGE define it.
 *
 * @param column has no id yet, and no character set if it takes the table's
 * @param initial its DEFAULT, if it has one; of kind OTHER unless that is a plain constant
 */
record ColumnSyntax(ColumnDef column, @Nullable Token initial) {
  private static final Token EXPRESSION = new Token(SqlLexer.Kind.OTHER, "");
  private static final int LONGEST_SAFE_VARCHAR = 16_383;

  static ColumnSyntax read(String name, Tokens sql) {
    ColumnType type = TypeSyntax.read(sql);
    Boolean nullable = null;
    Token initial = null;
    Role role = Role.PLAIN;
    String comment = "";
    while (!sql.atEnd() && !sql.at(",", ")", "FIRST", "AFTER")) {
      if (sql.take("NOT", "NULL")) {
        nullable = false;
      } else if (sql.take("NULL")) {
        nullable = true;
      } else if (sql.take("DEFAULT")) {
        initial = sql.take("NULL") ? null : value(sql);
      } else if (sql.take("ON", "UPDATE")) {
        value(sql);
      } else if (sql.take("AUTO_INCREMENT")) {
        role = Role.AUTO_INCREMENT;
        nullable = false;
      } else if (sql.take("COMMENT")) {
        comment = sql.string();
      } else if (sql.takeAny("COLLATE", "CHARSET") || sql.take("CHARACTER", "SET")) {
        String charset = charset(sql);
        type = type.holdsText() ? type.withCharset(charset) : type;
        Unsure.unless(type.holdsText() || charset.equals("binary"), Tokens.UNREAD);
      } else if (sql.takeAny("COLUMN_FORMAT", "STORAGE", "SRID", "CHECK")) {
        sql.skip();
      } else if (sql.take("UNIQUE")) {
        sql.take("KEY");
      } else {
        Unsure.unless(
            sql.takeAny("VISIBLE", "INVISIBLE", "BINARY"),
            "defines the column " + name + " in a way that " + Tokens.UNREAD);
      }
    }
    Session session = sql.session();
    // Under these settings MySQL quietly makes something else of what was asked for.
    Unsure.unless(
        type.kind() != ColumnType.Kind.TIMESTAMP
            || session.explicitTimestampDefaults()
            || Boolean.TRUE.equals(nullable),
        "relies on implicit TIMESTAMP defaults");
    Unsure.unless(
        type.length() <= LONGEST_SAFE_VARCHAR || session.hasMode(Session.STRICT), Tokens.UNREAD);
    return new ColumnSyntax(
        new ColumnDef(0, name, type, !Boolean.FALSE.equals(nullable), role, comment), initial);
  }

  /** Reads the name of a character set or of a collation, and returns the character set. */
  static String charset(Tokens sql) {
    return Charsets.ofCollation(sql.setting());
  }

  /** The column in a table, which supplies the character set if it named none. */
  ColumnDef in(String tableCharset, int id, boolean primaryKey) {
    ColumnType type = column.type();
    if (type.holdsText() && type.charset().isEmpty()) {
      type = type.withCharset(tableCharset);
    }
    Unsure.unless(
        !type.charset().equals("binary") && !type.charset().equals("default"), Tokens.UNREAD);
    return new ColumnDef(
        id, column.name(), type, column.nullable() && !primaryKey, column.role(), column.comment());
  }

  private static Token value(Tokens sql) {
    String sign = sql.take("-") ? "-" : "";
    sql.take("+");
    if (sql.at("TRUE", "FALSE")) {
      return new Token(SqlLexer.Kind.NUMBER, sql.name().equalsIgnoreCase("TRUE") ? "1" : "0");
    }
    Token first = sql.peek();
    if (first.kind() == SqlLexer.Kind.STRING) {
      return new Token(first.kind(), sql.string());
    }
    if (sql.at("(")) {
      sql.skip();
      return EXPRESSION;
    }
    sql.next();
    if (first.kind() == SqlLexer.Kind.NUMBER) {
      return new Token(first.kind(), sign + first.text());
    }
    if (first.kind() == SqlLexer.Kind.OTHER && first.text().matches("[bB]'[01]{1,63}'")) {
      return first;
    }
    if (sql.at("(") || sql.peek().kind() == SqlLexer.Kind.STRING) {
      sql.skip();
    }
    return EXPRESSION;
  }
}
