package io.tidewater.cli.print;

import io.tidewater.format.Column;
import io.tidewater.format.Invalid;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Rows by column name, with values that JSON holds exactly. */
public final class JsonRows {
  private JsonRows() {}

  public static Map<String, @Nullable Object> whole(TableShape shape, @Nullable Object[] row) {
    return cells(shape, row, IntStream.range(0, row.length).toArray());
  }

  /** The key, or the whole row of a table without one. */
  public static Map<String, @Nullable Object> identity(TableShape shape, @Nullable Object[] row) {
    return cells(shape, row, shape.identity());
  }

  public static Map<String, @Nullable Object> cells(
      TableShape shape, @Nullable Object[] row, int[] places) {
    Map<String, @Nullable Object> cells = new LinkedHashMap<>();
    for (int place : places) {
      Column column = shape.columns().get(place);
      Object cell = row[place];
      cells.put(column.name(), cell == null ? null : value(column.type(), cell));
    }
    return cells;
  }

  public static Instant instant(long micros) {
    return Instant.EPOCH.plus(Duration.of(micros, ChronoUnit.MICROS));
  }

  private static Object value(ValueType type, Object cell) {
    if (cell instanceof Invalid invalid) {
      return Map.of("invalid", invalid.text());
    }
    return switch (type.kind()) {
      case BOOLEAN, INT, LONG, FLOAT, DOUBLE, FLOAT_LIST -> cell;
      case DECIMAL -> ((BigDecimal) cell).toPlainString();
      case DATE -> LocalDate.ofEpochDay((Integer) cell).toString();
      case TIME ->
          DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay((Long) cell * 1000));
      case TIMESTAMP -> instant((Long) cell).toString().replace("Z", "");
      case TIMESTAMPTZ -> instant((Long) cell).toString();
      case STRING, VARIANT -> cell.toString();
      case BINARY -> "0x" + HexFormat.of().formatHex(ByteBuffers.toByteArray((ByteBuffer) cell));
    };
  }
}
