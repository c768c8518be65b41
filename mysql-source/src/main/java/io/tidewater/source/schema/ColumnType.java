package io.tidewater.source.schema;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A MySQL type.
 *
 * @param length digits, bits, characters or bytes; for TEXT and BLOB the bytes of the length
 *     prefix; for TINYINT 1 if it is TINYINT(1); otherwise 0
 * @param scale digits after the point, also of seconds
 * @param charset empty unless the type is text
 */
public record ColumnType(
    Kind kind, boolean unsigned, int length, int scale, String charset, List<Label> labels) {
  public enum Kind {
    TINYINT,
    SMALLINT,
    MEDIUMINT,
    INT,
    BIGINT,
    DECIMAL,
    FLOAT,
    DOUBLE,
    BIT,
    YEAR,
    DATE,
    DATETIME,
    TIMESTAMP,
    TIME,
    CHAR,
    VARCHAR,
    TEXT,
    BINARY,
    VARBINARY,
    BLOB,
    ENUM,
    SET,
    JSON,
    GEOMETRY,
    VECTOR
  }

  /**
   * A member of an ENUM or SET.
   *
   * @param exact false if MySQL's dictionary may have garbled it, as it does an emoji
   */
  public record Label(String text, boolean exact) {}

  public static ColumnType of(Kind kind) {
    return new ColumnType(kind, false, 0, 0, "", List.of());
  }

  /** The width of an integer type, or 0. */
  public int integerBits() {
    return switch (kind) {
      case TINYINT -> 8;
      case SMALLINT -> 16;
      case MEDIUMINT -> 24;
      case INT -> 32;
      case BIGINT -> 64;
      default -> 0;
    };
  }

  public boolean holdsText() {
    return kind == Kind.CHAR
        || kind == Kind.VARCHAR
        || kind == Kind.TEXT
        || kind == Kind.ENUM
        || kind == Kind.SET;
  }

  public ColumnType withCharset(String name) {
    return new ColumnType(kind, unsigned, length, scale, name, labels);
  }

  public ColumnType withLabels(List<Label> others) {
    return new ColumnType(kind, unsigned, length, scale, charset, others);
  }

  /** Whether the dictionary's account of a type fits this one. */
  boolean matches(ColumnType listed) {
    return withLabels(listed.labels).equals(listed)
        && labels.size() == listed.labels.size()
        && IntStream.range(0, labels.size())
            .allMatch(
                i -> !listed.labels.get(i).exact || listed.labels.get(i).equals(labels.get(i)));
  }
}
