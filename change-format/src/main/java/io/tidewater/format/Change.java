package io.tidewater.format;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * One step in the life of a table. A row is an array of cells in the order of the table's shape.
 * The {@code before} row of a table with a key may hold the key's cells only.
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are the hot path; changes are never compared.
public sealed interface Change {
  /** A step of the transaction that the last {@link Begin} named. */
  sealed interface Logged extends Change {}

  /** Starts a transaction: number {@code number} of {@code origin} in a {@link Position}. */
  record Begin(String origin, long number, long micros) implements Change {}

  record Insert(@Nullable Object[] row) implements Logged {}

  record Update(@Nullable Object[] before, @Nullable Object[] after) implements Logged {}

  record Delete(@Nullable Object[] before) implements Logged {}

  /**
   * A foreign key's action on every row that equals {@code match} in the cells where that is not
   * null: those cells take their values from {@code set}, or without one the row is deleted.
   */
  record Cascade(@Nullable Object[] match, @Nullable Object @Nullable [] set) implements Logged {
    /** The places of the foreign key's cells. */
    public List<Integer> places() {
      return IntStream.range(0, match.length).filter(i -> match[i] != null).boxed().toList();
    }
  }

  record Truncate() implements Logged {}

  /** The shape becomes that of the batch. Old rows take new columns' cells from {@code fill}. */
  record Alter(TableShape previous, @Nullable Object[] fill) implements Logged {}

  /** A row read by a copy. */
  record Copied(@Nullable Object[] row, long micros) implements Change {}

  record CopyEnd() implements Change {}

  record Dropped() implements Change {}

  /** Some of a row's cells, fit to be the key of a map. */
  static List<@Nullable Object> cellsAt(@Nullable Object[] row, List<Integer> places) {
    List<@Nullable Object> cells = new ArrayList<>(places.size());
    for (int place : places) {
      cells.add(row[place]);
    }
    return cells;
  }

  /** The bytes in a row's cells of no fixed size. */
  static long payloadBytes(@Nullable Object[] row) {
    long bytes = 0;
    for (Object cell : row) {
      bytes += cellBytes(cell);
    }
    return bytes;
  }

  /** The bytes of a cell that has no fixed size, or else 0. */
  static long cellBytes(@Nullable Object cell) {
    if (cell instanceof Utf8 text) {
      return text.getByteLength();
    }
    if (cell instanceof ByteBuffer bytes) {
      return bytes.remaining();
    }
    if (cell instanceof Number || cell == null) {
      return 0;
    }
    return cell instanceof List<?> items
        ? (long) items.size() * Float.BYTES
        : cell instanceof Invalid invalid ? invalid.text().length() : 0;
  }
}
