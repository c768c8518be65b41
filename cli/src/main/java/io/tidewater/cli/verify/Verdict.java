package io.tidewater.cli.verify;

import io.tidewater.cli.print.Texts;
import io.tidewater.format.Json;
import io.tidewater.format.TableName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a comparison found.
 *
 * @param rows how many were read from MySQL
 * @param changing keys that were written during the comparison, and so could not be judged
 * @param differing keys that differ, of which {@code keys} has the first few
 */
record Verdict(
    String table,
    String result,
    long rows,
    long changing,
    long differing,
    List<Key> keys,
    String reason) {
  static final String EQUAL = "equal";
  static final String DIFFERENT = "different";
  static final String UNKNOWN = "unknown";

  /**
   * A key that differs, or a whole row of a table without one.
   *
   * @param key empty if the row has gone since
   */
  record Key(Map<String, @Nullable Object> key, String fault, List<String> columns) {}

  static Verdict without(TableName table, String result, String reason) {
    return new Verdict(table.toString(), result, 0, 0, 0, List.of(), reason);
  }

  String text() {
    if (!reason.isEmpty() && differing == 0) {
      return table + ": " + result + ". " + reason;
    }
    StringBuilder text = new StringBuilder(table + ": " + result + ", " + Texts.count(rows, "row"));
    if (differing > 0) {
      text.append(", with ").append(Texts.count(differing, "wrong key"));
    }
    if (changing > 0) {
      text.append(" (")
          .append(Texts.count(changing, "key"))
          .append(" changed meanwhile and could not be judged)");
    }
    for (Key one : keys) {
      text.append("\n  ").append(Json.write(one.key)).append(' ').append(one.fault);
      text.append(one.columns.isEmpty() ? "" : " in " + String.join(", ", one.columns));
    }
    return text + (reason.isEmpty() ? "" : "\n  " + reason);
  }
}
