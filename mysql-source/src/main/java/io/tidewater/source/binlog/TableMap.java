package io.tidewater.source.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidewater.format.TableName;
import io.tidewater.source.schema.TableDef;
import io.tidewater.source.value.Charsets;
import io.tidewater.source.value.Numbers;
import io.tidewater.source.value.Undecodable;
import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import java.util.function.UnaryOperator;

/** The event that names a table and gives its column types, for the row events that follow. */
final class TableMap {
  static final int STRING = 254;

  private final ByteBuffer body;
  private final TableName table;
  private final byte[] codes;
  private final ByteBuffer metadata;
  private final Charsets charsets;
  private final IdentityHashMap<TableDef, CellReader[]> readers = new IdentityHashMap<>();

  /** The buffer starts after the table's id. */
  TableMap(ByteBuffer in, UnaryOperator<String> names, Charsets charsets) {
    this.body = in.duplicate();
    this.charsets = charsets;
    in.getShort();
    this.table = new TableName(names.apply(name(in)), names.apply(name(in)));
    this.codes = Numbers.bytes(in, Numbers.packed(in));
    this.metadata = Numbers.slice(in, Numbers.packed(in));
  }

  /** Each transaction repeats the event, and this saves decoding it again. */
  boolean isSame(ByteBuffer other) {
    return body.equals(other);
  }

  TableName table() {
    return table;
  }

  CellReader[] readers(TableDef definition) {
    return readers.computeIfAbsent(definition, this::check);
  }

  private CellReader[] check(TableDef definition) {
    if (definition.columns().size() != codes.length) {
      throw new Undecodable(
          "the binlog has "
              + codes.length
              + " columns for "
              + table
              + ", which is known with "
              + definition.columns().size());
    }
    CellReader[] cells = new CellReader[codes.length];
    metadata.rewind();
    for (int i = 0; i < codes.length; i++) {
      int code = codes[i] & 0xFF;
      int metaBytes =
          switch (code) {
            case 4, 5, 17, 18, 19, 242, 245, 252, 255 -> 1;
            case 15, 16, 246, STRING -> 2;
            default -> 0;
          };
      cells[i] =
          new CellReader(
              definition.columns().get(i),
              code,
              (int) Numbers.littleEndian(metadata, metaBytes),
              charsets);
    }
    return cells;
  }

  private static String name(ByteBuffer in) {
    String name = new String(Numbers.bytes(in, Numbers.packed(in)), UTF_8);
    in.get();
    return name;
  }
}
