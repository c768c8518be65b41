package io.tidewater.format;

/** A table's true name in MySQL. */
public record TableName(String database, String table) {
  @Override
  public String toString() {
    return database + "." + table;
  }
}
