package io.tidewater.sink.records;

import com.google.common.base.Strings;
import com.google.common.primitives.Bytes;
import io.tidewater.format.Invalid;
import io.tidewater.format.ValueType;
import io.tidewater.format.ValueType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** What becomes of a field of Connect's, by its type and Debezium's logical one. */
public record ConnectType(ValueType type, UnaryOperator<Object> convert) {
  private static final int MOST_DIGITS = 38;
  private static final long MICROS_A_DAY = 86_400_000_000L;
  private static final int EWKB_HAS_SRID = 0x20000000;

  public @Nullable Object cell(@Nullable Object value) {
    return value == null ? null : convert.apply(value);
  }

  /** Throws {@link BadRecord} for a structure that no column of MySQL becomes. */
  @SuppressWarnings("JavaUtilDate") // Connect's type.
  public static ConnectType of(Field field, boolean variants) {
    Schema schema = field.schema();
    Map<String, String> parameters = Objects.requireNonNullElse(schema.parameters(), Map.of());
    String name = Strings.nullToEmpty(schema.name());
    return switch (name.replaceFirst("^io\\.debezium\\.(time|data)\\.", "")
        .replace("org.apache.kafka.connect.data.", "Connect")) {
      case "ConnectDecimal" ->
          decimal(
              Integer.parseInt(
                  parameters.getOrDefault("connect.decimal.precision", "" + MOST_DIGITS)),
              Integer.parseInt(parameters.getOrDefault("scale", "0")));
      case "VariableScaleDecimal" ->
          of(
              Kind.STRING,
              value ->
                  new Utf8(
                      new BigDecimal(
                              new BigInteger(((Struct) value).getBytes("value")),
                              ((Struct) value).getInt32("scale"))
                          .toPlainString()));
      case "Date" -> of(Kind.DATE, value -> value);
      case "ConnectDate" ->
          of(
              Kind.DATE,
              value ->
                  Math.toIntExact(Math.floorDiv(((Date) value).getTime() * 1000, MICROS_A_DAY)));
      case "IsoDate" ->
          parsed(
              Kind.DATE,
              text ->
                  Math.toIntExact(LocalDate.parse(text, DateTimeFormatter.ISO_DATE).toEpochDay()));
      case "Time" -> of(Kind.TIME, value -> timeOfDay(((Number) value).longValue() * 1_000_000));
      case "MicroTime" -> of(Kind.TIME, value -> timeOfDay((Long) value * 1000));
      case "NanoTime" -> of(Kind.TIME, value -> timeOfDay((Long) value));
      case "ConnectTime" -> of(Kind.TIME, value -> timeOfDay(((Date) value).getTime() * 1_000_000));
      case "IsoTime" ->
          parsed(
              Kind.TIME,
              text -> timeOfDay(LocalTime.parse(text, DateTimeFormatter.ISO_TIME).toNanoOfDay()));
      case "Timestamp" -> of(Kind.TIMESTAMP, value -> Math.multiplyExact((Long) value, 1000L));
      case "MicroTimestamp" -> of(Kind.TIMESTAMP, value -> value);
      case "NanoTimestamp" ->
          of(Kind.TIMESTAMP, value -> micros(Instant.ofEpochSecond(0, (Long) value)));
      case "ConnectTimestamp" ->
          of(Kind.TIMESTAMP, value -> Math.multiplyExact(((Date) value).getTime(), 1000L));
      case "IsoTimestamp" ->
          parsed(Kind.TIMESTAMP, text -> micros(OffsetDateTime.parse(text).toInstant()));
      case "ZonedTimestamp" ->
          parsed(Kind.TIMESTAMPTZ, text -> micros(OffsetDateTime.parse(text).toInstant()));
      case "Json" -> of(variants ? Kind.VARIANT : Kind.STRING, value -> new Utf8((String) value));
      case "Bits" -> bits(Integer.parseInt(parameters.getOrDefault("length", "64")));
      case "geometry.Geometry", "geometry.Point", "geometry.Geography" ->
          of(Kind.BINARY, value -> ewkb((Struct) value));
      default -> plain(field);
    };
  }

  private static ConnectType plain(Field field) {
    Schema schema = field.schema();
    return switch (schema.type()) {
      case BOOLEAN -> of(Kind.BOOLEAN, value -> value);
      case INT8, INT16, INT32 -> of(Kind.INT, value -> ((Number) value).intValue());
      case INT64 -> of(Kind.LONG, value -> value);
      case FLOAT32 -> of(Kind.FLOAT, value -> value);
      case FLOAT64 -> of(Kind.DOUBLE, value -> value);
      case STRING -> of(Kind.STRING, value -> new Utf8((String) value));
      case BYTES -> of(Kind.BINARY, value -> ByteBuffer.wrap(bytes(value)));
      case ARRAY, MAP, STRUCT -> {
        if (schema.type() != Schema.Type.ARRAY
            || schema.valueSchema().type() != Schema.Type.FLOAT32) {
          throw new BadRecord(
              "the column " + field.name(),
              "it is of Connect's type " + schema.type() + ", which has no mapping",
              "Leave it out with the source's column.exclude.list");
        }
        yield of(Kind.FLOAT_LIST, value -> List.copyOf((List<?>) value));
      }
    };
  }

  private static ConnectType of(Kind kind, UnaryOperator<Object> convert) {
    return new ConnectType(ValueType.of(kind), convert);
  }

  private static ConnectType parsed(Kind kind, Function<String, Object> parser) {
    return of(
        kind,
        value -> {
          try {
            return parser.apply((String) value);
          } catch (DateTimeException e) {
            return new Invalid((String) value);
          }
        });
  }

  private static ConnectType decimal(int precision, int scale) {
    return precision > MOST_DIGITS || scale < 0 || scale > precision
        ? of(Kind.STRING, value -> new Utf8(((BigDecimal) value).toPlainString()))
        : new ConnectType(
            ValueType.decimal(precision, scale),
            value -> {
              BigDecimal number = ((BigDecimal) value).setScale(scale, RoundingMode.UNNECESSARY);
              return number.precision() > precision ? new Invalid(number.toPlainString()) : number;
            });
  }

  private static ConnectType bits(int length) {
    Function<Object, BigInteger> number =
        value -> {
          byte[] littleEndian = bytes(value).clone();
          Bytes.reverse(littleEndian);
          return new BigInteger(1, littleEndian);
        };
    return length < Long.SIZE
        ? of(Kind.LONG, value -> number.apply(value).longValueExact())
        : new ConnectType(ValueType.decimal(20, 0), value -> new BigDecimal(number.apply(value)));
  }

  /** MySQL's TIME is a duration, which can be negative or longer than a day. */
  private static Object timeOfDay(long nanos) {
    if (nanos >= 0 && nanos < MICROS_A_DAY * 1000 && nanos % 1000 == 0) {
      return nanos / 1000;
    }
    Duration time = Duration.ofNanos(nanos).abs();
    return new Invalid(
        String.format(
                Locale.ROOT,
                "%s%02d:%02d:%02d.%09d",
                nanos < 0 ? "-" : "",
                time.toHours(),
                time.toMinutesPart(),
                time.toSecondsPart(),
                time.toNanosPart())
            .replaceFirst("(\\.000000)?000$", ""));
  }

  private static Object micros(Instant time) {
    return time.getNano() % 1000 == 0
        ? (Object) (Math.multiplyExact(time.getEpochSecond(), 1_000_000L) + time.getNano() / 1000)
        : new Invalid(time.toString());
  }

  private static ByteBuffer ewkb(Struct geometry) {
    ByteBuffer wkb = ByteBuffer.wrap(geometry.getBytes("wkb"));
    Integer srid = geometry.getInt32("srid");
    if (srid == null || srid == 0) {
      return wkb;
    }
    ByteOrder order = wkb.get(0) == 1 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    return ByteBuffer.allocate(wkb.remaining() + Integer.BYTES)
        .order(order)
        .put(wkb.get())
        .putInt(wkb.order(order).getInt() | EWKB_HAS_SRID)
        .putInt(srid)
        .put(wkb)
        .flip();
  }

  private static byte[] bytes(Object value) {
    return value instanceof ByteBuffer buffer ? ByteBuffers.toByteArray(buffer) : (byte[]) value;
  }
}
