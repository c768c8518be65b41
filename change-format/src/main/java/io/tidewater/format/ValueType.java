package io.tidewater.format;

import org.jspecify.annotations.Nullable;

/** The type of a column's cells. Precision and scale are zero unless the kind is decimal. */
public record ValueType(Kind kind, int precision, int scale) {
  /** Each kind names the Java class of its cells. Any cell may also be null or {@link Invalid}. */
  public enum Kind {
    /** {@code Boolean}. */
    BOOLEAN,
    /** {@code Integer}. */
    INT,
    /** {@code Long}. */
    LONG,
    /** {@code Float}. */
    FLOAT,
    /** {@code Double}. */
    DOUBLE,
    /** {@code BigDecimal} of the type's scale. */
    DECIMAL,
    /** {@code Integer}: days from 1970-01-01, proleptic Gregorian. */
    DATE,
    /** {@code Long}: microseconds from midnight. */
    TIME,
    /** {@code Long}: microseconds from 1970-01-01 00:00, in no zone. */
    TIMESTAMP,
    /** {@code Long}: microseconds from 1970-01-01 00:00 UTC. */
    TIMESTAMPTZ,
    /** Avro's {@code Utf8}, so that text is never decoded on its way. */
    STRING,
    /** {@code ByteBuffer}. */
    BINARY,
    /** {@code List<Float>}. */
    FLOAT_LIST,
    /** {@code Utf8}: a JSON document, which is stored as a variant. */
    VARIANT
  }

  public static ValueType of(Kind kind) {
    return new ValueType(kind, 0, 0);
  }

  public static ValueType decimal(int precision, int scale) {
    return new ValueType(Kind.DECIMAL, precision, scale);
  }

  /** The cell of a type that widens to this one, as a cell of this. */
  public @Nullable Object widen(@Nullable Object cell) {
    if (cell instanceof Integer number && kind == Kind.LONG) {
      return number.longValue();
    }
    if (cell instanceof Float number && kind == Kind.DOUBLE) {
      return number.doubleValue();
    }
    return cell;
  }

  /** Whether cells stored under this type can be read under the other as they are. */
  public boolean widensTo(ValueType other) {
    if (kind == other.kind) {
      return scale == other.scale && precision <= other.precision;
    }
    return (kind == Kind.INT && other.kind == Kind.LONG)
        || (kind == Kind.FLOAT && other.kind == Kind.DOUBLE);
  }
}
