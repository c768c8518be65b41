package io.tidewater.source.value;

import com.google.common.base.Strings;
import io.tidewater.format.Change;
import io.tidewater.format.Invalid;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.format.ValueType;
import io.tidewater.source.schema.ColumnDef;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.schema.ColumnType.Kind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.avro.util.Utf8;

/** What becomes of a column's cells on their way from the default type map to the table. */
public enum Treatment {
  DEFAULT,
  EXCLUDED,
  BOOLEAN,
  ZONED,
  TIME,
  TEXT,
  VARIANT;

  static Treatment of(TableName table, ColumnDef column, TypeOptions options) {
    String name = column.name();
    Kind kind = column.type().kind();
    if (!options.included().contain(table, name)) {
      return EXCLUDED;
    }
    if (options.texts().contain(table, name)) {
      return Cells.type(column.type()).kind() == ValueType.Kind.STRING ? DEFAULT : TEXT;
    }
    if (kind == Kind.TINYINT
        && column.type().length() == 1
        && options.booleans().contain(table, name)) {
      return BOOLEAN;
    }
    if (kind == Kind.JSON && options.variants().contain(table, name)) {
      return VARIANT;
    }
    if (kind == Kind.DATETIME && options.zoned().contain(table, name)) {
      return ZONED;
    }
    return kind == Kind.TIME && options.times().contain(table, name) ? TIME : DEFAULT;
  }

  ValueType type(ColumnType type) {
    return switch (this) {
      case DEFAULT, EXCLUDED -> Cells.type(type);
      case BOOLEAN -> ValueType.of(ValueType.Kind.BOOLEAN);
      case ZONED -> ValueType.of(ValueType.Kind.TIMESTAMPTZ);
      case TIME -> ValueType.of(ValueType.Kind.TIME);
      case TEXT -> ValueType.of(ValueType.Kind.STRING);
      case VARIANT -> ValueType.of(ValueType.Kind.VARIANT);
    };
  }

  /** No two cells give the same result, so keys stay apart. */
  Object apply(TableName table, ColumnDef column, ZoneId zone, Object cell) {
    return switch (this) {
      case DEFAULT, EXCLUDED, VARIANT -> cell;
      case BOOLEAN -> {
        if (!cell.equals(0) && !cell.equals(1)) {
          throw new ReplicationException(
              table,
              "its column " + column.name() + " holds a value other than 0 and 1",
              "Take the column out of type.boolean.columns");
        }
        yield cell.equals(1);
      }
      case ZONED ->
          cell instanceof Long micros ? inZone(micros, zone, column.type().scale()) : cell;
      case TIME -> {
        String text = cell.toString();
        boolean ofDay = text.charAt(2) == ':' && Integer.parseInt(text.substring(0, 2)) < 24;
        yield ofDay ? (Object) (LocalTime.parse(text).toNanoOfDay() / 1000) : new Invalid(text);
      }
      case TEXT -> new Utf8(text(column.type(), cell));
    };
  }

  /** A time that the clocks skipped is invalid, and one that they repeated is the earlier. */
  private static Object inZone(long micros, ZoneId zone, int digits) {
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(Temporals.local(micros));
    return offsets.isEmpty()
        ? new Invalid(Temporals.text(micros, digits))
        : (Object) (micros - offsets.get(0).getTotalSeconds() * Temporals.MICROS_A_SECOND);
  }

  private static String text(ColumnType type, Object cell) {
    return switch (type.kind()) {
      case DATE ->
          cell instanceof Invalid invalid
              ? invalid.text()
              : LocalDate.ofEpochDay((Integer) cell).toString();
      case DATETIME, TIMESTAMP -> Temporals.text(cell, type.scale());
      case YEAR -> Strings.padStart(cell.toString(), 4, '0');
      case FLOAT -> Numbers.text((Float) cell);
      case DOUBLE -> Numbers.text((Double) cell);
      case DECIMAL -> ((BigDecimal) cell).toPlainString();
      case BIT -> cell instanceof Boolean flag ? (flag ? "1" : "0") : cell.toString();
      case BINARY, VARBINARY, BLOB, GEOMETRY ->
          Cells.hex(Numbers.bytes(((ByteBuffer) cell).duplicate(), Change.cellBytes(cell)));
      case VECTOR ->
          ((List<?>) cell)
              .stream()
                  .map(item -> Numbers.text((Float) item))
                  .collect(Collectors.joining(",", "[", "]"));
      default -> cell.toString();
    };
  }
}
