package io.tidewater.format;

/** A column. Its id outlives renames, and is not reused within a generation. */
public record Column(int id, String name, ValueType type, String doc) {
  /** The id of a column that tells when a row was sent, and is no part of its value. */
  public static final int STAMP = 0;
}
