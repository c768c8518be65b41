package io.tidewater.source.binlog;

import io.tidewater.format.TableName;
import io.tidewater.source.schema.TableDef;
import io.tidewater.source.value.JsonDiff;
import io.tidewater.source.value.JsonValue;
import io.tidewater.source.value.Numbers;
import io.tidewater.source.value.Undecodable;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row event in the binlog's encoding, decoded only as far as it is asked for. */
final class RowImages implements RowEvent {
  private static final int NO_FOREIGN_KEY_CHECKS = 2;
  private static final Object[] NO_ROW = {};

  private final TableMap map;
  private final Kind kind;
  private final boolean partialJson;
  private final boolean cascades;
  private final BitSet inBefore;
  private final BitSet inAfter;
  private final ByteBuffer images;

  /** The buffer starts after the table's id. */
  RowImages(TableMap map, Kind kind, boolean extraData, boolean partialJson, ByteBuffer in) {
    this.map = map;
    this.kind = kind;
    this.partialJson = partialJson;
    this.cascades = (in.getShort() & NO_FOREIGN_KEY_CHECKS) == 0;
    if (extraData) {
      in.position(in.position() + in.getChar(in.position()));
    }
    int columns = (int) Numbers.packed(in);
    this.inBefore = kind == Kind.INSERT ? new BitSet() : bitmap(in, columns);
    this.inAfter = kind == Kind.DELETE ? new BitSet() : bitmap(in, columns);
    this.images = Numbers.slice(in, in.remaining());
  }

  @Override
  public TableName table() {
    return map.table();
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public boolean cascades() {
    return cascades;
  }

  @Override
  public boolean mayChange(BitSet columns) {
    return kind != Kind.UPDATE || inAfter.intersects(columns);
  }

  @Override
  public void read(TableDef table, BitSet before, BitSet after, Visitor visitor) {
    CellReader[] readers = map.readers(table);
    if ((kind != Kind.INSERT && !covers(inBefore, before))
        || (kind != Kind.DELETE && !covers(inAfter, after))) {
      throw new Undecodable(
          "a session logged rows of " + table.name() + " without all their columns");
    }
    // Where the before image has each JSON cell, since a partial update builds on it.
    int[] starts = partialJson ? new int[readers.length] : null;
    ByteBuffer in = images.rewind();
    try {
      while (in.hasRemaining()) {
        @Nullable Object[] old =
            kind == Kind.INSERT ? NO_ROW : image(in, readers, inBefore, before, starts, null);
        BitSet diffs = partialJson ? diffColumns(in, readers) : null;
        visitor.visit(
            old, kind == Kind.DELETE ? NO_ROW : image(in, readers, inAfter, after, starts, diffs));
      }
    } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
      throw new Undecodable("a row of " + table.name() + " does not fit its columns");
    }
  }

  private static @Nullable Object[] image(
      ByteBuffer in,
      CellReader[] readers,
      BitSet present,
      BitSet wanted,
      int @Nullable [] starts,
      @Nullable BitSet diffs) {
    @Nullable Object[] row = new Object[readers.length];
    int nulls = in.position();
    in.position(nulls + (present.cardinality() + 7) / 8);
    for (int i = present.nextSetBit(0), n = 0; i >= 0; i = present.nextSetBit(i + 1), n++) {
      boolean isNull = (in.get(nulls + (n >> 3)) >> (n & 7) & 1) != 0;
      if (starts != null && diffs == null) {
        starts[i] = isNull ? 0 : in.position();
      }
      if (isNull) {
        continue;
      }
      if (!wanted.get(i)) {
        readers[i].skip(in);
      } else if (starts == null || diffs == null || !diffs.get(i)) {
        row[i] = readers[i].read(in);
      } else if (starts[i] == 0) {
        throw new Undecodable("a partial JSON update was logged without the old document");
      } else {
        JsonValue document = JsonValue.parse(readers[i].slice(in.duplicate().position(starts[i])));
        row[i] = JsonDiff.apply(document, readers[i].slice(in)).cell();
      }
    }
    return row;
  }

  /** The columns that the next after image has as diffs. Its bitmap counts JSON columns only. */
  private static BitSet diffColumns(ByteBuffer in, CellReader[] readers) {
    BitSet diffs = new BitSet();
    if ((Numbers.packed(in) & 1) != 0) {
      int[] json = IntStream.range(0, readers.length).filter(i -> readers[i].isJson()).toArray();
      bitmap(in, json.length).stream().forEach(n -> diffs.set(json[n]));
    }
    return diffs;
  }

  private static BitSet bitmap(ByteBuffer in, int bits) {
    BitSet set = BitSet.valueOf(Numbers.bytes(in, (bits + 7) / 8));
    set.clear(bits, bits + 8);
    return set;
  }

  private static boolean covers(BitSet present, BitSet wanted) {
    BitSet missing = (BitSet) wanted.clone();
    missing.andNot(present);
    return missing.isEmpty();
  }
}
