package io.tidewater.source.binlog;

import io.tidewater.source.schema.ColumnDef;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.schema.ColumnType.Kind;
import io.tidewater.source.value.Cells;
import io.tidewater.source.value.Charsets;
import io.tidewater.source.value.JsonValue;
import io.tidewater.source.value.Numbers;
import io.tidewater.source.value.Temporals;
import io.tidewater.source.value.Undecodable;
import java.nio.ByteBuffer;
import java.util.function.UnaryOperator;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** Reads one column's cells from row images. */
final class CellReader {
  private final ColumnDef column;
  private final ColumnType type;
  private final UnaryOperator<byte[]> toUtf8;
  private final @Nullable Utf8[] labels;
  // One of the two is 0: a cell has a fixed size, or a prefix that gives its size.
  private final int size;
  private final int prefix;

  /** Checks the table map's type and metadata against the column. */
  CellReader(ColumnDef column, int code, int meta, Charsets charsets) {
    this.column = column;
    this.type = column.type();
    this.toUtf8 = type.holdsText() ? charsets.toUtf8(type.charset()) : UnaryOperator.identity();
    this.labels =
        type.labels().stream()
            .map(label -> label.exact() ? new Utf8(label.text()) : null)
            .toArray(Utf8[]::new);
    int low = meta & 0xFF;
    int high = meta >> 8;
    // For CHAR, ENUM and SET the metadata has the true type, with two bits of the size mixed in.
    int stringBytes = high | ((low & 0x30) ^ 0x30) << 4;
    int logged = code == TableMap.STRING ? low | 0x30 : code;
    boolean fits =
        switch (type.kind()) {
          case DECIMAL -> low == type.length() && high == type.scale();
          case BIT -> high * 8 + low == type.length();
          case DATETIME, TIMESTAMP, TIME -> meta == type.scale();
          case TEXT, BLOB -> meta == type.length();
          case BINARY -> stringBytes == type.length();
          case VARBINARY -> meta == type.length();
          case VARCHAR -> type.length() == 0 || meta % type.length() == 0;
          default -> true;
        };
    if (logged != code(type.kind()) || !fits) {
      throw new Undecodable("the binlog has another type for its column " + column.name());
    }
    int fraction = (type.scale() + 1) / 2;
    this.size =
        switch (type.kind()) {
          case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> type.integerBits() / 8;
          case DECIMAL -> Numbers.decimalBytes(type.length(), type.scale());
          case FLOAT -> 4;
          case DOUBLE -> 8;
          case BIT -> (type.length() + 7) / 8;
          case YEAR -> 1;
          case DATE -> 3;
          case DATETIME -> 5 + fraction;
          case TIMESTAMP -> 4 + fraction;
          case TIME -> 3 + fraction;
          case ENUM, SET -> high;
          default -> 0;
        };
    this.prefix =
        switch (type.kind()) {
          case CHAR, BINARY -> stringBytes > 255 ? 2 : 1;
          case VARCHAR, VARBINARY -> meta > 255 ? 2 : 1;
          case TEXT, BLOB, JSON, GEOMETRY, VECTOR -> meta;
          default -> 0;
        };
  }

  boolean isJson() {
    return type.kind() == Kind.JSON;
  }

  void skip(ByteBuffer in) {
    int length = length(in);
    in.position(in.position() + length);
  }

  /** The bytes of the next cell. */
  ByteBuffer slice(ByteBuffer in) {
    return Numbers.slice(in, length(in));
  }

  Object read(ByteBuffer in) {
    return switch (type.kind()) {
      case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> Cells.integer(type, in, size);
      case DECIMAL -> Cells.decimal(type, Numbers.decimal(in, type.length(), type.scale()));
      case FLOAT -> in.getFloat();
      case DOUBLE -> in.getDouble();
      case BIT -> Cells.bits(type, Numbers.bigEndian(in, size));
      case YEAR -> {
        int year = in.get() & 0xFF;
        yield year == 0 ? 0 : 1900 + year;
      }
      case DATE -> {
        int date = (int) Numbers.littleEndian(in, 3);
        yield Temporals.date(date >> 9, date >> 5 & 15, date & 31);
      }
      case DATETIME ->
          Temporals.packedDateTime(
              (Numbers.bigEndian(in, 5) - (1L << 39)) << 24
                  | micros(Numbers.bigEndian(in, size - 5), size - 5),
              type.scale());
      case TIMESTAMP ->
          Temporals.timestamp(
              Numbers.bigEndian(in, 4),
              micros(Numbers.bigEndian(in, size - 4), size - 4),
              type.scale());
      case TIME -> {
        // Whole seconds and their fraction are stored as one number, offset by half its range.
        long signed = Numbers.bigEndian(in, size) - (1L << (8 * size - 1));
        int fractionBits = 8 * (size - 3);
        long magnitude = Math.abs(signed);
        long packed =
            magnitude >> fractionBits << 24
                | micros(magnitude & ((1L << fractionBits) - 1), size - 3);
        yield new Utf8(Temporals.packedTimeText(signed < 0 ? -packed : packed, type.scale()));
      }
      case CHAR, VARCHAR, TEXT -> Cells.text(toUtf8.apply(Numbers.bytes(in, length(in))));
      case BINARY, VARBINARY, BLOB, GEOMETRY, VECTOR ->
          Cells.binary(type, Numbers.bytes(in, length(in)));
      case ENUM -> {
        int number = (int) Numbers.littleEndian(in, size);
        yield number == 0 ? new Utf8() : label(number - 1);
      }
      case SET -> {
        // MySQL puts no comma after an empty label at the start.
        StringBuilder text = new StringBuilder();
        for (long bits = Numbers.littleEndian(in, size); bits != 0; bits &= bits - 1) {
          text.append(text.isEmpty() ? "" : ",")
              .append(label(Long.numberOfTrailingZeros(bits)).toString());
        }
        yield new Utf8(text.toString());
      }
      case JSON -> JsonValue.parse(slice(in)).cell();
    };
  }

  private int length(ByteBuffer in) {
    return prefix == 0 ? size : Math.toIntExact(Numbers.littleEndian(in, prefix));
  }

  private Utf8 label(int index) {
    Utf8 label = index < labels.length ? labels[index] : null;
    if (label == null) {
      throw new Undecodable(
          "its column "
              + column.name()
              + " has a label that MySQL's dictionary does not spell out");
    }
    return label;
  }

  private static int micros(long fraction, int bytes) {
    return (int) (bytes == 1 ? fraction * 10_000 : bytes == 2 ? fraction * 100 : fraction);
  }

  /** The type's number in the protocol. */
  private static int code(Kind kind) {
    return switch (kind) {
      case TINYINT -> 1;
      case SMALLINT -> 2;
      case INT -> 3;
      case FLOAT -> 4;
      case DOUBLE -> 5;
      case BIGINT -> 8;
      case MEDIUMINT -> 9;
      case DATE -> 10;
      case YEAR -> 13;
      case VARCHAR, VARBINARY -> 15;
      case BIT -> 16;
      case TIMESTAMP -> 17;
      case DATETIME -> 18;
      case TIME -> 19;
      case VECTOR -> 242;
      case JSON -> 245;
      case DECIMAL -> 246;
      case ENUM -> 247;
      case SET -> 248;
      case TEXT, BLOB -> 252;
      case CHAR, BINARY -> TableMap.STRING;
      case GEOMETRY -> 255;
    };
  }
}
