package io.tidewater.source.ddl;

import com.google.common.base.CharMatcher;
import com.google.common.base.Enums;
import io.tidewater.source.debezium.SqlLexer;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.schema.ColumnType.Kind;
import io.tidewater.source.schema.ColumnType.Label;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads a type, in a statement or as the dictionary prints it. Leaves its character set empty. */
public final class TypeSyntax {
  private static final List<String> SIZES = List.of("TINY", "", "MEDIUM", "LONG");

  private TypeSyntax() {}

  /** Reads {@code information_schema.columns.column_type}. */
  public static ColumnType listed(String text, String charset) {
    ColumnType type = read(new Tokens(text, Session.PLAIN));
    // The dictionary is in utf8mb3, and has a question mark for whatever that lacks.
    boolean lossy = !List.of("utf8mb3", "latin1", "ascii").contains(charset);
    List<Label> labels =
        type.labels().stream()
            .map(label ->
                new Label(label.text(), label.exact() && !(lossy && label.text().contains("?"))))
            .toList();
    return type.withLabels(labels).withCharset(type.holdsText() ? charset : "");
  }

  static ColumnType read(Tokens sql) {
    String name = sql.name().toUpperCase(Locale.ROOT);
    Kind kind = kind(name);
    if (kind == Kind.DOUBLE) {
      sql.take("PRECISION");
    }
    List<Integer> sizes = new ArrayList<>();
    List<Label> labels = new ArrayList<>();
    if (sql.take("(")) {
      do {
        if (kind == Kind.ENUM || kind == Kind.SET) {
          labels.add(label(sql));
        } else {
          sizes.add(sql.integer());
        }
      } while (sql.take(","));
      sql.expect(")");
    }
    boolean unsigned = false;
    while (sql.at("UNSIGNED", "ZEROFILL", "SIGNED")) {
      unsigned |= !sql.name().equalsIgnoreCase("SIGNED");
    }
    int first = sizes.isEmpty() ? -1 : sizes.get(0);
    int second = sizes.size() < 2 ? 0 : sizes.get(1);
    if (kind == Kind.FLOAT && sizes.size() == 1 && first > 24) {
      kind = Kind.DOUBLE;
    }
    Unsure.unless(sizes.isEmpty() || (kind != Kind.TEXT && kind != Kind.BLOB), Tokens.UNREAD);
    int length =
        switch (kind) {
          case TINYINT -> name.startsWith("BOOL") || (first == 1 && !unsigned) ? 1 : 0;
          case DECIMAL -> first <= 0 ? 10 : first;
          case FLOAT, DOUBLE -> sizes.size() == 2 ? first : 0;
          case BIT, CHAR, BINARY, VARCHAR, VARBINARY -> first < 0 ? 1 : first;
          case TEXT, BLOB -> SIZES.indexOf(name.substring(0, name.length() - 4)) + 1;
          case VECTOR -> first < 0 ? 2048 : first;
          default -> 0;
        };
    int scale =
        kind == Kind.TIME || kind == Kind.DATETIME || kind == Kind.TIMESTAMP
            ? Math.max(first, 0)
            : second;
    return new ColumnType(kind, unsigned && kind != Kind.YEAR, length, scale, "", labels);
  }

  private static Label label(Tokens sql) {
    if (sql.peek().kind() == SqlLexer.Kind.STRING) {
      return new Label(CharMatcher.is(' ').trimTrailingFrom(sql.string()), true);
    }
    sql.next();
    return new Label("", false);
  }

  private static Kind kind(String name) {
    return switch (name) {
      case "BOOL", "BOOLEAN" -> Kind.TINYINT;
      case "INTEGER" -> Kind.INT;
      case "DEC", "NUMERIC", "FIXED" -> Kind.DECIMAL;
      case "TINYTEXT", "MEDIUMTEXT", "LONGTEXT" -> Kind.TEXT;
      case "TINYBLOB", "MEDIUMBLOB", "LONGBLOB" -> Kind.BLOB;
      case "POINT",
          "LINESTRING",
          "POLYGON",
          "MULTIPOINT",
          "MULTILINESTRING",
          "MULTIPOLYGON",
          "GEOMCOLLECTION",
          "GEOMETRYCOLLECTION" ->
          Kind.GEOMETRY;
      default ->
          Enums.getIfPresent(Kind.class, name)
              .toJavaUtil()
              .orElseThrow(() -> new Unsure("uses the type " + name));
    };
  }
}
