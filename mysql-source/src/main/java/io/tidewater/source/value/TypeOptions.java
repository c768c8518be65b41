package io.tidewater.source.value;

import io.tidewater.format.TableName;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * The operator's departures from the default type map.
 *
 * @param zone where the columns in {@code zoned} are read
 */
public record TypeOptions(
    Columns included,
    Columns booleans,
    Columns zoned,
    ZoneId zone,
    Columns times,
    Columns texts,
    Columns variants) {
  public static final TypeOptions DEFAULTS =
      new TypeOptions(
          (table, column) -> true,
          Columns.NONE,
          Columns.NONE,
          ZoneOffset.UTC,
          Columns.NONE,
          Columns.NONE,
          Columns.NONE);

  /** A choice of columns. */
  public interface Columns {
    Columns NONE = (table, column) -> false;

    boolean contain(TableName table, String column);
  }
}
