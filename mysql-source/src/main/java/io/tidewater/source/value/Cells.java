package io.tidewater.source.value;

import com.google.common.primitives.Floats;
import io.tidewater.format.Invalid;
import io.tidewater.format.ValueType;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.schema.ColumnType.Kind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import org.apache.avro.util.Utf8;

/** The default type map, and the cells of all types but times and JSON. */
public final class Cells {
  private static final int MAX_DECIMAL_DIGITS = 38;
  private static final ValueType UNSIGNED_LONG = ValueType.decimal(20, 0);
  private static final int EWKB_HAS_SRID = 0x20000000;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Cells() {}

  public static ValueType type(ColumnType type) {
    return switch (type.kind()) {
      case TINYINT, SMALLINT, MEDIUMINT, YEAR -> ValueType.of(ValueType.Kind.INT);
      case INT -> ValueType.of(type.unsigned() ? ValueType.Kind.LONG : ValueType.Kind.INT);
      case BIGINT -> type.unsigned() ? UNSIGNED_LONG : ValueType.of(ValueType.Kind.LONG);
      case DECIMAL ->
          type.length() > MAX_DECIMAL_DIGITS
              ? ValueType.of(ValueType.Kind.STRING)
              : ValueType.decimal(type.length(), type.scale());
      case FLOAT -> ValueType.of(ValueType.Kind.FLOAT);
      case DOUBLE -> ValueType.of(ValueType.Kind.DOUBLE);
      case BIT ->
          type.length() == Long.SIZE
              ? UNSIGNED_LONG
              : ValueType.of(type.length() == 1 ? ValueType.Kind.BOOLEAN : ValueType.Kind.LONG);
      case DATE -> ValueType.of(ValueType.Kind.DATE);
      case DATETIME -> ValueType.of(ValueType.Kind.TIMESTAMP);
      case TIMESTAMP -> ValueType.of(ValueType.Kind.TIMESTAMPTZ);
      case TIME, JSON, CHAR, VARCHAR, TEXT, ENUM, SET -> ValueType.of(ValueType.Kind.STRING);
      case BINARY, VARBINARY, BLOB, GEOMETRY -> ValueType.of(ValueType.Kind.BINARY);
      case VECTOR -> ValueType.of(ValueType.Kind.FLOAT_LIST);
    };
  }

  /** Reads a little-endian integer of some bytes. */
  public static Object integer(ColumnType type, ByteBuffer in, int bytes) {
    int spare = Long.SIZE - 8 * bytes;
    long bits = Numbers.littleEndian(in, bytes);
    return integer(type, type.unsigned() ? bits : bits << spare >> spare);
  }

  /** Takes BIGINT UNSIGNED as its 64 bits, and other types by value. */
  public static Object integer(ColumnType type, long value) {
    if (type.kind() == Kind.BIGINT) {
      return type.unsigned() ? unsigned(value) : (Object) value;
    }
    return type.kind() == Kind.INT && type.unsigned() ? (Object) value : (Object) (int) value;
  }

  public static Object bits(ColumnType type, long value) {
    if (type.length() == 1) {
      return value != 0;
    }
    return type.length() == Long.SIZE ? unsigned(value) : (Object) value;
  }

  public static Object decimal(ColumnType type, BigDecimal value) {
    // A query's computed column may have fewer digits after the point than its type says.
    BigDecimal scaled = value.scale() < type.scale() ? value.setScale(type.scale()) : value;
    return type.length() > MAX_DECIMAL_DIGITS ? new Utf8(scaled.toPlainString()) : scaled;
  }

  /** MySQL's utf8mb4 admits lone surrogates, which UTF-8 and so Parquet do not. */
  public static Object text(byte[] utf8) {
    ByteBuffer words = ByteBuffer.wrap(utf8);
    int ascii = 0;
    // Guava takes a byte at a time, which showed in the profile of large documents.
    while (ascii <= utf8.length - Long.BYTES && (words.getLong(ascii) & HIGH_BITS) == 0) {
      ascii += Long.BYTES;
    }
    return com.google.common.base.Utf8.isWellFormed(utf8, ascii, utf8.length - ascii)
        ? new Utf8(utf8)
        : new Invalid(hex(utf8));
  }

  /** The cell of a type that both the binlog and a query give as MySQL stores it. */
  public static Object binary(ColumnType type, byte[] stored) {
    return switch (type.kind()) {
      case BINARY ->
          ByteBuffer.wrap(
              stored.length < type.length() ? Arrays.copyOf(stored, type.length()) : stored);
      case GEOMETRY -> ewkb(stored);
      case VECTOR -> {
        float[] items = new float[stored.length / Float.BYTES];
        ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(items);
        yield Floats.asList(items);
      }
      default -> ByteBuffer.wrap(stored);
    };
  }

  static String hex(byte[] bytes) {
    return "0x" + HexFormat.of().withUpperCase().formatHex(bytes);
  }

  private static BigDecimal unsigned(long bits) {
    return bits >= 0 ? BigDecimal.valueOf(bits) : new BigDecimal(Long.toUnsignedString(bits));
  }

  /** MySQL stores the SRID and then WKB. EWKB flags the type and has the SRID after it. */
  private static ByteBuffer ewkb(byte[] stored) {
    if (stored.length < 9) {
      return ByteBuffer.wrap(stored); // The empty value of a NOT NULL column that was added.
    }
    ByteBuffer buffer = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
    int srid = buffer.getInt(0);
    if (srid == 0) {
      return ByteBuffer.wrap(Arrays.copyOfRange(stored, Integer.BYTES, stored.length));
    }
    int kind = buffer.getInt(5);
    return buffer.put(0, (byte) 1).putInt(1, kind | EWKB_HAS_SRID).putInt(5, srid);
  }
}
