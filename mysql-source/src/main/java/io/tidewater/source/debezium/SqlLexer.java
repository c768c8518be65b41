package io.tidewater.source.debezium;

import io.debezium.antlr.mysql.SqlMode;
import io.debezium.ddl.parser.mysql.generated.MySqlLexer;
import java.util.EnumSet;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CharStreams;

/** Splits a statement into tokens as the server did, with versioned comments opened. */
public final class SqlLexer {
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    OTHER,
    END
  }

  /** Names and strings have their quotes and escapes resolved. */
  public record Token(Kind kind, String text) {}

  private static final Pattern NUMBER = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
  private static final Pattern WORD = Pattern.compile("[\\w$\\P{ASCII}]+");

  private final MySqlLexer lexer;
  private final boolean ansiQuotes;
  private final boolean backslashEscapes;

  public SqlLexer(String sql, boolean ansiQuotes, boolean backslashEscapes) {
    this.ansiQuotes = ansiQuotes;
    this.backslashEscapes = backslashEscapes;
    this.lexer = new MySqlLexer(CharStreams.fromString(sql));
    lexer.removeErrorListeners();
    // The server disarms the versioned comments that it skipped before it logs a statement.
    lexer.serverVersion = Integer.MAX_VALUE;
    lexer.sqlModes = EnumSet.noneOf(SqlMode.class);
    if (ansiQuotes) {
      lexer.sqlModes.add(SqlMode.AnsiQuotes);
    }
    if (!backslashEscapes) {
      lexer.sqlModes.add(SqlMode.NoBackslashEscapes);
    }
  }

  public Token next() {
    org.antlr.v4.runtime.Token token;
    do {
      token = lexer.nextToken();
    } while (token.getChannel() != MySqlLexer.DEFAULT_TOKEN_CHANNEL);
    String text = token.getText();
    return switch (token.getType()) {
      case MySqlLexer.EOF -> new Token(Kind.END, "");
      case MySqlLexer.BACK_TICK_QUOTED_ID -> new Token(Kind.QUOTED_NAME, unquote(text, false));
      case MySqlLexer.SINGLE_QUOTED_TEXT -> new Token(Kind.STRING, unquote(text, backslashEscapes));
      case MySqlLexer.DOUBLE_QUOTED_TEXT ->
          ansiQuotes
              ? new Token(Kind.QUOTED_NAME, unquote(text, false))
              : new Token(Kind.STRING, unquote(text, backslashEscapes));
      case MySqlLexer.HEX_NUMBER, MySqlLexer.BIN_NUMBER -> new Token(Kind.OTHER, text);
      default ->
          new Token(
              NUMBER.matcher(text).matches()
                  ? Kind.NUMBER
                  : WORD.matcher(text).matches() ? Kind.WORD : Kind.OTHER,
              text);
    };
  }

  private static String unquote(String quoted, boolean escapes) {
    StringBuilder text = new StringBuilder();
    for (int i = 1; i < quoted.length() - 1; i++) {
      char c = quoted.charAt(i);
      if (c == quoted.charAt(0)) {
        i++;
      } else if (c == '\\' && escapes) {
        c = quoted.charAt(++i);
        int escape = "0bnrtZ".indexOf(c);
        if (escape >= 0) {
          c = "\0\b\n\r\t\032".charAt(escape);
        } else if (c == '%' || c == '_') {
          text.append('\\');
        }
      }
      text.append(c);
    }
    return text.toString();
  }
}
