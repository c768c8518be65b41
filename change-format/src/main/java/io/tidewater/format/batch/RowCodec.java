package io.tidewater.format.batch;

import io.tidewater.format.Invalid;
import io.tidewater.format.ValueType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.io.Decoder;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** Rows in Avro's binary encoding. Each cell is a union of null, its value and an invalid text. */
final class RowCodec {
  private static final int NULL = 0;
  private static final int VALUE = 1;
  private static final int INVALID = 2;

  private final ValueType[] types;

  RowCodec(List<ValueType> types) {
    this.types = types.toArray(ValueType[]::new);
  }

  void write(@Nullable Object[] row, Output out) {
    for (int i = 0; i < types.length; i++) {
      Object cell = row[i];
      if (cell == null) {
        out.writeIndex(NULL);
      } else if (cell instanceof Invalid invalid) {
        out.writeIndex(INVALID);
        out.writeString(invalid.text());
      } else {
        out.writeIndex(VALUE);
        writeValue(types[i], cell, out);
      }
    }
  }

  @Nullable Object[] read(Input in) throws IOException {
    @Nullable Object[] row = new Object[types.length];
    for (int i = 0; i < types.length; i++) {
      row[i] =
          switch (in.values().readIndex()) {
            case VALUE -> readValue(types[i], in);
            case NULL -> null;
            case INVALID -> new Invalid(in.text());
            default -> throw Unreadable.damaged();
          };
    }
    return row;
  }

  private static void writeValue(ValueType type, Object cell, Output out) {
    switch (type.kind()) {
      case BOOLEAN -> out.writeBoolean((Boolean) cell);
      case INT, DATE -> out.writeInt((Integer) cell);
      case LONG, TIME, TIMESTAMP, TIMESTAMPTZ -> out.writeLong((Long) cell);
      case FLOAT -> out.writeFloat((Float) cell);
      case DOUBLE -> out.writeDouble((Double) cell);
      case DECIMAL ->
          out.writeBytes(
              ((BigDecimal) cell)
                  .setScale(type.scale(), RoundingMode.UNNECESSARY)
                  .unscaledValue()
                  .toByteArray());
      case STRING, VARIANT ->
          out.writeBytes(((Utf8) cell).getBytes(), 0, ((Utf8) cell).getByteLength());
      case BINARY -> out.writeBytes((ByteBuffer) cell);
      case FLOAT_LIST -> {
        List<?> items = (List<?>) cell;
        if (!items.isEmpty()) {
          out.writeInt(items.size());
          items.forEach(item -> out.writeFloat((Float) item));
        }
        out.writeInt(0);
      }
    }
  }

  /** A number that fits a long is a third of the size that way. */
  private static BigDecimal decimal(byte[] unscaled, int scale) {
    if (unscaled.length > Long.BYTES) {
      return new BigDecimal(new BigInteger(unscaled), scale);
    }
    long value = unscaled[0];
    for (int i = 1; i < unscaled.length; i++) {
      value = value << Byte.SIZE | Byte.toUnsignedLong(unscaled[i]);
    }
    return BigDecimal.valueOf(value, scale);
  }

  private static Object readValue(ValueType type, Input in) throws IOException {
    Decoder values = in.values();
    return switch (type.kind()) {
      case BOOLEAN -> values.readBoolean();
      case INT, DATE -> values.readInt();
      case LONG, TIME, TIMESTAMP, TIMESTAMPTZ -> values.readLong();
      case FLOAT -> values.readFloat();
      case DOUBLE -> values.readDouble();
      case DECIMAL -> decimal(in.bytes(), type.scale());
      case STRING, VARIANT -> new Utf8(in.bytes());
      case BINARY -> ByteBuffer.wrap(in.bytes());
      case FLOAT_LIST -> {
        List<Float> items = new ArrayList<>();
        for (int count; (count = in.length()) > 0; ) {
          for (int i = 0; i < count; i++) {
            items.add(values.readFloat());
          }
        }
        yield items;
      }
    };
  }
}
