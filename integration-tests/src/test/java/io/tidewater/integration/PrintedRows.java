package io.tidewater.integration;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Turns the rows that another engine printed into the values that Iceberg's own reader gives. */
final class PrintedRows {
  private PrintedRows() {}

  static List<List<Object>> parse(Schema schema, JsonNode rows) {
    return Streams.stream(rows)
        .map(row ->
            Streams.mapWithIndex(
                    Streams.stream(row),
                    (cell, i) -> value(schema.columns().get((int) i).type(), cell))
                .toList())
        .toList();
  }

  private static @Nullable Object value(Type type, JsonNode cell) {
    if (cell.isNull()) {
      return null;
    }
    String text = cell.asText();
    return switch (type.typeId()) {
      case BOOLEAN -> Boolean.valueOf(text);
      case INTEGER -> Integer.valueOf(text);
      case LONG -> Long.valueOf(text);
      case FLOAT -> Float.valueOf(text);
      case DOUBLE -> Double.valueOf(text);
      case DECIMAL -> new BigDecimal(text);
      case DATE -> LocalDate.parse(text);
      case TIMESTAMP ->
          type.toString().equals("timestamptz")
              ? OffsetDateTime.parse(text)
              : LocalDateTime.parse(text);
      case STRING -> text;
      case BINARY -> ByteBuffer.wrap(HexFormat.of().parseHex(text));
      case LIST ->
          Streams.stream(cell).map(item -> value(type.asListType().elementType(), item)).toList();
      case MAP ->
          cell.properties().stream()
              .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().asText()));
      default -> throw new IllegalArgumentException("Cannot parse a value of type " + type);
    };
  }
}
