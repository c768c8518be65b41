package io.tidewater.sink.layout;

import java.util.Locale;

/** The letter case of the names of namespaces, tables and columns. */
public enum NameCase {
  KEEP,
  /** What Snowflake makes of a name without quotes. */
  UPPER;

  public String of(String name) {
    return this == UPPER ? name.toUpperCase(Locale.ROOT) : name;
  }
}
