package io.tidewater.source.ddl;

import com.google.common.primitives.Ints;
import io.tidewater.format.TableName;
import io.tidewater.source.debezium.SqlLexer;
import io.tidewater.source.debezium.SqlLexer.Token;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A cursor over a statement that MySQL accepted, so its syntax needs no checking. */
final class Tokens {
  static final String UNREAD = "cannot be followed in place";

  private final SqlLexer lexer;
  private final List<Token> seen;
  private final Session session;
  private int at;

  Tokens(String sql, Session session) {
    this(
        new SqlLexer(
            sql,
            session.hasMode(Session.ANSI_QUOTES),
            !session.hasMode(Session.NO_BACKSLASH_ESCAPES)),
        new ArrayList<>(),
        session,
        0);
  }

  private Tokens(SqlLexer lexer, List<Token> seen, Session session, int at) {
    this.lexer = lexer;
    this.seen = seen;
    this.session = session;
    this.at = at;
  }

  Tokens fork() {
    return new Tokens(lexer, seen, session, at);
  }

  Session session() {
    return session;
  }

  Token peek() {
    while (seen.size() <= at) {
      seen.add(lexer.next());
    }
    return seen.get(at);
  }

  Token next() {
    Token token = peek();
    Unsure.unless(token.kind() != SqlLexer.Kind.END, UNREAD);
    at++;
    return token;
  }

  boolean atEnd() {
    return peek().kind() == SqlLexer.Kind.END || at(";");
  }

  /** Whether the next token is any of these keywords or signs. */
  boolean at(String... choices) {
    Token token = peek();
    if (token.kind() == SqlLexer.Kind.WORD || token.kind() == SqlLexer.Kind.OTHER) {
      return Arrays.stream(choices).anyMatch(token.text()::equalsIgnoreCase);
    }
    return false;
  }

  boolean takeAny(String... choices) {
    boolean found = at(choices);
    at += found ? 1 : 0;
    return found;
  }

  /** Takes all these keywords or signs in a row, or nothing. */
  boolean take(String... sequence) {
    int start = at;
    for (String word : sequence) {
      if (!takeAny(word)) {
        at = start;
        return false;
      }
    }
    return true;
  }

  void expect(String... sequence) {
    Unsure.unless(take(sequence), UNREAD);
  }

  void expectEnd() {
    Unsure.unless(atEnd(), UNREAD);
  }

  String name() {
    Token token = next();
    Unsure.unless(
        token.kind() == SqlLexer.Kind.WORD || token.kind() == SqlLexer.Kind.QUOTED_NAME, UNREAD);
    return token.text();
  }

  /** The name of a character set, collation or engine, which may be a string too. */
  String setting() {
    take("=");
    return next().text().toLowerCase(Locale.ROOT);
  }

  TableName tableName() {
    String database = session.database();
    String table = name();
    if (take(".")) {
      database = table;
      table = name();
    }
    // The lexer takes the ".1" of "db.1st" for a number.
    Unsure.unless(peek().kind() != SqlLexer.Kind.NUMBER, UNREAD);
    return new TableName(session.names().apply(database), session.names().apply(table));
  }

  String string() {
    Unsure.unless(peek().kind() == SqlLexer.Kind.STRING, UNREAD);
    StringBuilder text = new StringBuilder();
    while (peek().kind() == SqlLexer.Kind.STRING) {
      text.append(next().text());
    }
    return text.toString();
  }

  int integer() {
    Integer value = Ints.tryParse(next().text());
    if (value == null) {
      throw new Unsure(UNREAD);
    }
    return value;
  }

  /** Passes one token, or everything up to the bracket that closes it. */
  void skip() {
    if (take("(")) {
      while (!take(")")) {
        skip();
      }
    } else {
      next();
    }
  }

  void skipClause() {
    while (!atEnd() && !at(",")) {
      skip();
    }
  }
}
