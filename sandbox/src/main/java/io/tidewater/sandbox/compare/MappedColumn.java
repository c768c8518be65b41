package io.tidewater.sandbox.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidewater.sandbox.mysql.Session;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the default type map makes of a MySQL column. MySQL does the conversions wherever it can.
 *
 * @param name the column's name
 * @param icebergType the type that it must have in Iceberg, as Iceberg prints it
 * @param select an SQL expression for its value
 * @param parse from the bytes of that expression to the value; null if Iceberg cannot hold it
 */
record MappedColumn(String name, String icebergType, String select, Parser parse) {
  private static final int WIDEST_DECIMAL = 38;
  private static final int EWKB_HAS_SRID = 0x20000000;

  @FunctionalInterface
  interface Parser {
    @Nullable Object apply(byte[] selected);
  }

  @FunctionalInterface
  private interface TextParser {
    @Nullable Object apply(String selected);
  }

  /** The columns of a table, in order. */
  static List<MappedColumn> of(Session mysql, String database, String table) {
    return mysql.query(
        """
        SELECT column_name, data_type, column_type, numeric_precision, numeric_scale
        FROM information_schema.columns WHERE table_schema = ? AND table_name = ?
        ORDER BY ordinal_position
        """,
        row ->
            map(
                row.getString(1),
                row.getString(2),
                row.getString(3).contains("unsigned"),
                row.getInt(4),
                row.getInt(5)),
        database,
        table);
  }

  private static MappedColumn map(
      String name, String type, boolean unsigned, int precision, int scale) {
    String column = Session.quote(name);
    String number = column + " + 0";
    // MySQL prints a FLOAT with six digits only, and a DOUBLE exactly unless CONVERT cuts it.
    String exact = "CAST(" + column + " AS DOUBLE)";
    MappedColumn asInt = printed(name, "int", number, Integer::valueOf);
    MappedColumn asLong = printed(name, "long", number, Long::valueOf);
    MappedColumn asUnsigned = printed(name, "decimal(20, 0)", number, BigDecimal::new);
    MappedColumn asText = printed(name, "string", column, text -> text);
    return switch (type) {
      case "tinyint", "smallint", "mediumint", "year" -> asInt;
      case "int" -> unsigned ? asLong : asInt;
      case "bigint" -> unsigned ? asUnsigned : asLong;
      case "bit" ->
          switch (precision) {
            case 1 -> printed(name, "boolean", number, "1"::equals);
            case 64 -> asUnsigned;
            default -> asLong;
          };
      case "decimal" ->
          precision > WIDEST_DECIMAL
              ? asText
              : printed(name, "decimal(" + precision + ", " + scale + ")", column, BigDecimal::new);
      case "float" -> new MappedColumn(name, "float", exact, bytes -> (float) parseDouble(bytes));
      case "double" -> new MappedColumn(name, "double", exact, MappedColumn::parseDouble);
      case "date" ->
          printed(
              name,
              "date",
              column,
              text -> ifValid(text + " 00:00:00", LocalDateTime::toLocalDate));
      case "datetime" -> printed(name, "timestamp", column, text -> ifValid(text, time -> time));
      case "timestamp" ->
          printed(
              name,
              "timestamptz",
              column,
              text -> ifValid(text, time -> time.atOffset(ZoneOffset.UTC)));
      case "time",
          "json",
          "char",
          "varchar",
          "tinytext",
          "text",
          "mediumtext",
          "longtext",
          "enum",
          "set" ->
          asText;
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" ->
          new MappedColumn(name, "binary", column, ByteBuffer::wrap);
      case "geometry",
          "point",
          "linestring",
          "polygon",
          "multipoint",
          "multilinestring",
          "multipolygon",
          "geomcollection" ->
          new MappedColumn(name, "binary", column, MappedColumn::ewkb);
      case "vector" -> new MappedColumn(name, "list<float>", column, MappedColumn::floats);
      default ->
          throw new IllegalArgumentException(
              "Cannot compare column " + name + ": the type map has no " + type);
    };
  }

  private static MappedColumn printed(
      String name, String icebergType, String expression, TextParser parse) {
    return new MappedColumn(
        name,
        icebergType,
        "CONVERT(" + expression + " USING utf8mb4)",
        bytes -> parse.apply(new String(bytes, UTF_8)));
  }

  private static double parseDouble(byte[] printed) {
    return Double.parseDouble(new String(printed, UTF_8));
  }

  // Year 0 counts as invalid: MySQL's has no leap day, and readers such as Python's refuse it.
  private static @Nullable Object ifValid(String text, Function<LocalDateTime, Object> convert) {
    try {
      LocalDateTime time = LocalDateTime.parse(text.replace(' ', 'T'));
      return time.getYear() == 0 ? null : convert.apply(time);
    } catch (DateTimeParseException e) {
      return null;
    }
  }

  // MySQL stores the SRID and then little-endian WKB. EWKB flags the type and puts the SRID after
  // it.
  private static ByteBuffer ewkb(byte[] stored) {
    ByteBuffer in = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
    int srid = in.getInt();
    if (srid == 0) {
      return in.slice();
    }
    return ByteBuffer.allocate(stored.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(in.get())
        .putInt(in.getInt() | EWKB_HAS_SRID)
        .putInt(srid)
        .put(in)
        .flip();
  }

  private static List<Float> floats(byte[] stored) {
    var floats = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
    return IntStream.range(0, floats.limit()).mapToObj(floats::get).toList();
  }
}
