package io.tidewater.source.mysql;

import io.tidewater.format.Change;
import io.tidewater.source.copy.Database;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.value.Cells;
import io.tidewater.source.value.Numbers;
import io.tidewater.source.value.RowMapping;
import io.tidewater.source.value.Temporals;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The columns that a copy selects, and their cells from the binary protocol. */
final class RowSelect {
  private static final long MAX_BYTES = 8 << 20;
  private static final int CELL_OVERHEAD = 24;

  private final RowMapping mapping;
  private final int[] sent;
  private final ColumnType[] types;

  RowSelect(RowMapping mapping) {
    this.mapping = mapping;
    this.sent = mapping.sent().stream().toArray();
    this.types =
        Arrays.stream(sent)
            .mapToObj(i -> mapping.table().columns().get(i).type())
            .toArray(ColumnType[]::new);
  }

  /**
   * Text and JSON are selected bare and converted as results, because a function would give NULL
   * for a value longer than {@code max_allowed_packet}.
   */
  String columns() {
    return Arrays.stream(sent)
        .mapToObj(mapping.table().columns()::get)
        .map(column ->
            switch (column.type().kind()) {
              case YEAR -> Link.quote(column.name()) + " + 0";
              // The driver cannot read a vector in the binary protocol.
              case VECTOR -> "CAST(" + Link.quote(column.name()) + " AS BINARY)";
              case TIME -> "CONCAT(" + Link.quote(column.name()) + ")";
              default -> Link.quote(column.name());
            })
        .collect(Collectors.joining(", "));
  }

  /** Reads on from the row that the cursor is on, if any, until enough memory is taken. */
  Database.Rows read(ResultSet cursor, boolean onRow) throws SQLException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    long bytes = 0;
    boolean more = onRow;
    for (; more && bytes < MAX_BYTES; more = cursor.next()) {
      @Nullable Object[] row = new Object[mapping.table().columns().size()];
      for (int i = 0; i < sent.length; i++) {
        row[sent[i]] = cell(cursor, i + 1, types[i]);
      }
      row = mapping.map(row);
      rows.add(row);
      bytes += Change.payloadBytes(row) + (long) CELL_OVERHEAD * row.length;
    }
    return new Database.Rows(rows, bytes, !more);
  }

  private static @Nullable Object cell(ResultSet row, int index, ColumnType type)
      throws SQLException {
    if (type.kind() == ColumnType.Kind.YEAR) {
      int year = row.getInt(index);
      return row.wasNull() ? null : year;
    }
    // The driver's own conversions are slow, and bring in time zones and the Julian calendar.
    byte[] bytes = row.getBytes(index);
    if (bytes == null) {
      return null;
    }
    return switch (type.kind()) {
      case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, YEAR ->
          Cells.integer(type, little(bytes), bytes.length);
      case DECIMAL -> Cells.decimal(type, Numbers.decimal(bytes));
      case FLOAT -> little(bytes).getFloat();
      case DOUBLE -> little(bytes).getDouble();
      case BIT -> Cells.bits(type, Numbers.bigEndian(ByteBuffer.wrap(bytes), bytes.length));
      case DATE, DATETIME, TIMESTAMP -> {
        // The protocol leaves out trailing fields that are zero.
        ByteBuffer fields = little(Arrays.copyOf(bytes, 11));
        int year = fields.getChar();
        int month = fields.get();
        int day = fields.get();
        yield type.kind() == ColumnType.Kind.DATE
            ? Temporals.date(year, month, day)
            : Temporals.dateTime(
                year,
                month,
                day,
                fields.get() * 3600 + fields.get() * 60 + fields.get(),
                fields.getInt(),
                type.scale());
      }
      case TIME, CHAR, VARCHAR, TEXT, ENUM, SET, JSON -> Cells.text(bytes);
      case BINARY, VARBINARY, BLOB, GEOMETRY, VECTOR -> Cells.binary(type, bytes);
    };
  }

  private static ByteBuffer little(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
