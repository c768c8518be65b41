package io.tidewater.sandbox.horizon.rules;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewater.sandbox.horizon.calls.Refusal;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;

/** Snowflake's limits on names, columns and properties. */
public final class Names {
  private static final int LONGEST = 255;
  private static final Set<String> RESERVED_COLUMNS =
      Set.of(
          "CURRENT_DATE",
          "CURRENT_TIME",
          "CURRENT_TIMESTAMP",
          "CURRENT_USER",
          "LOCALTIME",
          "LOCALTIMESTAMP");

  private Names() {}

  /** Checks a request to create a namespace. */
  public static void checkNamespace(JsonNode request) {
    JsonNode levels = request.path("namespace");
    Refusal.unless(levels.size() == 1, "Nested namespaces are not supported");
    check(levels.get(0).asText());
  }

  public static void check(String name) {
    Refusal.unless(
        !name.isEmpty() && name.codePointCount(0, name.length()) <= LONGEST,
        "Invalid identifier '%s'",
        name);
  }

  static void checkProperty(String key) {
    Refusal.unless(
        !key.equals(TableProperties.MIN_SNAPSHOTS_TO_KEEP), "Property %s is not supported", key);
  }

  static void checkColumns(Schema schema) {
    for (Types.NestedField column : schema.columns()) {
      check(column.name());
      Refusal.unless(
          !RESERVED_COLUMNS.contains(column.name()), "Invalid column name '%s'", column.name());
    }
  }
}
