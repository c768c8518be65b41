package io.tidewater.integration.workload;

import com.google.common.base.Splitter;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/**
 * Random SQL values for a column. Some are out of range: the session is not strict, so MySQL clips
 * them.
 */
final class Values {
  private static final List<String> TEXTS =
      List.of(
          "", " ", "a", "A", "a ", "ant", "É", "e", "ß", "€", "жук", "αβ", "山川", "한글", "ｶﾅ", "ไทย",
          "שלום", "🚲", "~", "''", "\"", "\\\\", "\\0", "\\n", "\\t", "NULL");
  private static final List<String> DATES =
      List.of(
          "0000-00-00",
          "2024-00-15",
          "2024-05-00",
          "2023-02-29",
          "2024-02-31",
          "0001-01-01",
          "0099-12-31",
          "1000-01-01",
          "1582-10-10",
          "1969-12-31",
          "1970-01-01",
          "2024-02-29",
          "2038-01-19",
          "9999-12-31",
          // The days on which the clocks change in the worker's zone and in MySQL's.
          "2025-03-09",
          "2025-11-02",
          "2025-04-06",
          "2025-10-05");
  private static final List<String> SHAPES =
      List.of(
          "POINT(120 30)",
          "LINESTRING(0 0,1.5 -2)",
          "POLYGON((0 0,4 0,4 4,0 0))",
          "MULTIPOINT((1 2),(3 4))",
          "MULTILINESTRING((0 0,1 1),(2 2,3 3))",
          "MULTIPOLYGON(((0 0,1 0,1 1,0 0)))",
          "GEOMETRYCOLLECTION(POINT(1 2),LINESTRING(0 0,1 1))",
          "GEOMETRYCOLLECTION()");

  private final Dice dice;

  Values(Dice dice) {
    this.dice = dice;
  }

  String of(LiveColumn column) {
    if ((column.nullable() && dice.oneIn(8)) || column.extra().contains("auto_increment")) {
      // An explicit value could be the type's highest, after which no more rows fit.
      return column.nullable() || dice.oneIn(2) ? "NULL" : Integer.toString(dice.between(1, 100));
    }
    return switch (column.type()) {
      case "tinyint", "smallint", "mediumint", "int", "bigint" -> integer();
      case "decimal" -> decimal(column);
      case "float", "double" -> floating();
      case "bit", "set" ->
          Long.toUnsignedString(dice.bits() >>> dice.between(0, 63) & mask(column));
      case "enum" -> Integer.toString(dice.between(0, labels(column)));
      case "year" -> dice.pick("0", "1901", "2155", "'00'", "" + dice.between(1901, 2155));
      case "date" -> "'" + date() + "'";
      case "datetime", "timestamp" -> "'" + date() + " " + clock(23) + "'";
      case "time" ->
          "'"
              + dice.pick("", "-")
              + dice.pick("838:59:59", "00:00:00.000007", "24:00:00", clock(837))
              + "'";
      case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" -> text(column);
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" ->
          sometimesLong(bytes(0));
      case "json" ->
          "CAST("
              + dice.pick(
                  "'null'",
                  "'\"text\"'",
                  "JSON_OBJECT('k', 1, 'pad', REPEAT('x', 300))",
                  "JSON_ARRAY(" + json(2) + ")",
                  "JSON_OBJECT('k', " + json(3) + ")")
              + " AS JSON)";
      case "vector" ->
          "STRING_TO_VECTOR('["
              + dice.several(1, 3, ",", () -> dice.pick("0", "-1.5", "0.1", "3e38", "1e-30"))
              + "]')";
      default -> shape(column.type());
    };
  }

  private String integer() {
    return switch (dice.between(0, 3)) {
      case 0 ->
          dice.pick(
              "0",
              "-1",
              "128",
              "32768",
              "8388608",
              "2147483648",
              "9223372036854775807",
              "-9223372036854775808",
              "18446744073709551615");
      case 1 -> Long.toString(dice.bits() >> dice.between(0, 60));
      default -> Integer.toString(dice.between(0, 100));
    };
  }

  private String decimal(LiveColumn column) {
    Supplier<String> digit = dice.oneIn(5) ? () -> "9" : () -> Integer.toString(dice.between(0, 9));
    return "'"
        + dice.pick("", "-")
        + "0"
        + dice.several(0, (int) column.size() - column.scale(), "", digit)
        + "."
        + dice.several(0, column.scale(), "", digit)
        + "0'";
  }

  private String floating() {
    return dice.oneIn(2)
        ? dice.pick(
            "0",
            "-0e0",
            "0.1",
            "16777217",
            "1.2345678",
            "3.402823466e38",
            "1.4e-45",
            "-1.7976931348623157e308",
            "4.9e-324",
            "1e15",
            "1e21")
        : dice.bits() % 1_000_000_000_000L + "e" + dice.between(-30, 10);
  }

  private static long mask(LiveColumn column) {
    return -1L >>> (Long.SIZE - (column.type().equals("set") ? labels(column) : column.size()));
  }

  private static int labels(LiveColumn column) {
    return Splitter.on("','").splitToList(column.fullType()).size();
  }

  private String date() {
    return dice.oneIn(2)
        ? dice.pick(DATES)
        : LocalDate.ofEpochDay(dice.between(0, 24_000)).toString();
  }

  private String clock(int lastHour) {
    return dice.pick(
        "00:00:00",
        "01:30:00",
        "02:30:00",
        "03:14:07.999999",
        "23:59:59.999999",
        "%02d:%02d:%02d.%06d"
            .formatted(
                dice.between(0, lastHour),
                dice.between(0, 59),
                dice.between(0, 59),
                dice.between(0, 999_999)));
  }

  private String text(LiveColumn column) {
    // Raw bytes reach the corners of a legacy character set. In Unicode they could be lone
    // surrogates,
    // which no Iceberg string can hold.
    boolean raw = !column.charset().matches("utf.*|ucs2|ascii") && dice.oneIn(2);
    return sometimesLong(
        raw ? bytes(0x80) : "'" + dice.several(1, 4, "", () -> dice.pick(TEXTS)) + "'");
  }

  private String bytes(int lowest) {
    return "x'"
        + dice.several(
            0, 8, "", () -> "%02x".formatted(dice.oneIn(6) ? 0 : dice.between(lowest, 0xff)))
        + "'";
  }

  // Lengths take one, two or three bytes in the binlog.
  private String sometimesLong(String value) {
    return dice.oneIn(12)
        ? "REPEAT(" + value + ", " + dice.pick("70", "300", "20000") + ")"
        : value;
  }

  private String json(int depth) {
    return switch (dice.between(depth == 0 ? 2 : 0, 5)) {
      case 0 -> "JSON_ARRAY(" + dice.several(0, 4, ", ", () -> json(depth - 1)) + ")";
      case 1 ->
          "JSON_OBJECT("
              + dice.several(0, 4, ", ", () -> "'" + dice.pick(TEXTS) + "', " + json(depth - 1))
              + ")";
      case 2 -> dice.pick(integer(), floating());
      case 3 -> sometimesLong("'" + dice.pick(TEXTS) + "'");
      default ->
          dice.pick(
              "NULL",
              "TRUE",
              "FALSE",
              "2e0",
              "3.10",
              "x'01ff'",
              "b'101'",
              "DATE '2021-04-05'",
              "TIME '-25:00:00.5'",
              "TIMESTAMP '2021-04-05 06:07:08.9'");
    };
  }

  private String shape(String type) {
    String prefix =
        type.equals("geomcollection")
            ? "GEOMETRYCOLLECTION"
            : type.equals("geometry") ? "" : type.toUpperCase(Locale.ROOT);
    return "ST_GeomFromText('%s', %s, 'axis-order=long-lat')"
        .formatted(
            dice.pick(SHAPES.stream().filter(shape -> shape.startsWith(prefix)).toList()),
            dice.pick("0", "4326", "3857"));
  }
}
