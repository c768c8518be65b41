package io.tidewater.source.ddl;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.tidewater.source.debezium.SqlLexer;
import io.tidewater.source.debezium.SqlLexer.Token;
import io.tidewater.source.schema.ColumnDef;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.schema.ColumnType.Kind;
import io.tidewater.source.value.Cells;
import io.tidewater.source.value.Charsets;
import io.tidewater.source.value.Temporals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** The value that old rows get in a new column, where that is beyond doubt. */
final class Defaults {
  private static final String REASON = "adds a column whose default is not a plain constant";
  private static final Pattern DECIMAL = Pattern.compile("-?(\\d+\\.?\\d*|\\.\\d+)");
  private static final Pattern DATE_TIME =
      Pattern.compile(
          "(\\d{4})-(\\d\\d)-(\\d\\d)(?: (\\d\\d):(\\d\\d):(\\d\\d)(?:\\.(\\d{1,6}))?)?");
  private static final Pattern TIME =
      Pattern.compile("(-?)(\\d{1,3}):(\\d\\d):(\\d\\d)(?:\\.(\\d{1,6}))?");

  private Defaults() {}

  static @Nullable Object of(ColumnDef column, @Nullable Token initial, Session session) {
    Unsure.unless(column.role() == ColumnDef.Role.PLAIN, REASON);
    if (initial == null && column.nullable()) {
      return null;
    }
    ColumnType type = column.type();
    // MySQL refuses such a default, or outside strict mode drops it.
    Unsure.unless(
        initial == null || (type.kind() != Kind.TEXT && type.kind() != Kind.BLOB), REASON);
    Token literal = initial == null ? implicit(type) : initial;
    String text = literal.text();
    boolean string = literal.kind() == SqlLexer.Kind.STRING;
    if (type.kind() == Kind.BIT && literal.kind() == SqlLexer.Kind.OTHER && !text.isEmpty()) {
      return Cells.bits(type, Long.parseLong(text.substring(2, text.length() - 1), 2));
    }
    Unsure.unless(literal.kind() != SqlLexer.Kind.OTHER, REASON);
    return switch (type.kind()) {
      case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT ->
          Cells.integer(type, number(text, 0).longValue());
      case DECIMAL -> Cells.decimal(type, number(text, type.scale()));
      case FLOAT, DOUBLE -> {
        BigDecimal number = number(text, type.length() > 0 ? type.scale() : 30);
        // FLOAT(M,D) rounds in a way of its own, and MySQL's sign of a zero depends on its
        // spelling.
        Unsure.unless(number.signum() == 0 ? !text.startsWith("-") : type.length() == 0, REASON);
        double value = Double.parseDouble(text);
        yield type.kind() == Kind.FLOAT ? (Object) (float) value : (Object) value;
      }
      case BIT -> {
        Unsure.unless(!string, REASON);
        yield Cells.bits(type, number(text, 0).longValue());
      }
      case YEAR -> {
        int year = number(text, 0).intValue();
        Unsure.unless(year > 1900 || initial == null, REASON);
        yield year;
      }
      case CHAR, VARCHAR, TEXT, ENUM, SET -> text(type, literal, session);
      case BINARY, VARBINARY, BLOB -> {
        Unsure.unless(string && Charsets.isAscii(text), REASON);
        yield Cells.binary(type, text.getBytes(US_ASCII));
      }
      case DATE, DATETIME, TIME -> {
        Unsure.unless(string, REASON);
        yield temporal(type, text);
      }
      case TIMESTAMP, JSON, GEOMETRY, VECTOR -> throw new Unsure(REASON);
    };
  }

  /** Whether MySQL stores this text, as a default or a label, just as we read it. */
  static boolean keepsText(ColumnType type, String text, Session session) {
    if (Charsets.isAscii(text)) {
      return type.charset().startsWith("utf")
          || type.charset().equals("latin1")
          || text.matches("[\\w .-]*");
    }
    return session.exactText()
        && (type.charset().equals("utf8mb4")
            || (type.charset().equals("utf8mb3")
                && text.codePoints().allMatch(Character::isBmpCodePoint)));
  }

  private static Token implicit(ColumnType type) {
    return switch (type.kind()) {
      case CHAR, VARCHAR, TEXT, SET, BINARY, VARBINARY, BLOB -> new Token(SqlLexer.Kind.STRING, "");
      case ENUM -> new Token(SqlLexer.Kind.STRING, type.labels().get(0).text());
      case DATE, DATETIME -> new Token(SqlLexer.Kind.STRING, "0000-00-00");
      case TIME -> new Token(SqlLexer.Kind.STRING, "00:00:00");
      default -> new Token(SqlLexer.Kind.NUMBER, "0");
    };
  }

  private static BigDecimal number(String text, int scale) {
    Unsure.unless(
        DECIMAL.matcher(text).matches()
            && new BigDecimal(text).stripTrailingZeros().scale() <= scale,
        REASON);
    return new BigDecimal(text).setScale(scale, RoundingMode.UNNECESSARY);
  }

  private static Utf8 text(ColumnType type, Token literal, Session session) {
    String text = literal.text();
    boolean string = literal.kind() == SqlLexer.Kind.STRING;
    List<String> labels = type.labels().stream().map(ColumnType.Label::text).toList();
    List<String> members = Splitter.on(',').splitToList(text);
    boolean plain =
        switch (type.kind()) {
          case ENUM -> string && labels.contains(text);
          case SET ->
              string
                  && (text.isEmpty()
                      || labels.stream().filter(members::contains).toList().equals(members));

          default ->
              (string || text.matches("0|-?[1-9]\\d*"))
                  && text.codePointCount(0, text.length()) <= type.length()
                  && (type.kind() == Kind.VARCHAR || !text.endsWith(" "));
        };
    Unsure.unless(plain && keepsText(type, text, session), REASON);
    return new Utf8(text);
  }

  private static Object temporal(ColumnType type, String text) {
    Matcher parts = (type.kind() == Kind.TIME ? TIME : DATE_TIME).matcher(text);
    Unsure.unless(parts.matches(), REASON);
    String fraction = Strings.nullToEmpty(parts.group(parts.groupCount()));
    Unsure.unless(fraction.length() <= type.scale(), REASON);
    int micros = Integer.parseInt(Strings.padEnd(fraction, 6, '0'));
    int[] n =
        IntStream.range(0, parts.groupCount())
            .mapToObj(parts::group)
            .mapToInt(part -> part != null && part.matches("\\d+") ? Integer.parseInt(part) : 0)
            .toArray();
    if (type.kind() == Kind.TIME) {
      boolean negative = text.startsWith("-") && n[2] + n[3] + n[4] + micros > 0;
      return new Utf8(Temporals.timeText(negative, n[2], n[3], n[4], micros, type.scale()));
    }
    if (type.kind() == Kind.DATE) {
      return Temporals.date(n[1], n[2], n[3]);
    }
    return Temporals.dateTime(
        n[1], n[2], n[3], n[4] * 3600 + n[5] * 60 + n[6], micros, type.scale());
  }
}
