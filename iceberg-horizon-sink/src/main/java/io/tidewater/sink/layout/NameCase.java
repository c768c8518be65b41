package io.tidewater.sink.layout;

import io.tidewater.format.Column;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The letter case of the names of namespaces, tables and columns. */
public enum NameCase {
  KEEP,
  /** What Snowflake makes of a name without quotes. */
  UPPER;

  public String of(String name) {
    return this == UPPER ? name.toUpperCase(Locale.ROOT) : name;
  }

  /** Refuses a shape in which two columns would get the same name. */
  public void check(TableName table, TableShape shape) {
    Map<String, String> taken = new HashMap<>();
    for (Column column : shape.columns()) {
      String other = taken.put(of(column.name()), column.name());
      if (other != null) {
        throw new ReplicationException(
            table,
            "its columns " + other + " and " + column.name() + " collide in upper case",
            "Rename or exclude one and copy the table again, or set iceberg.names.case to keep");
      }
    }
  }
}
