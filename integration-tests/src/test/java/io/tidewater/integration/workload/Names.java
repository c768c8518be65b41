package io.tidewater.integration.workload;

import io.tidewater.sandbox.mysql.Session;
import java.util.ArrayList;
import java.util.List;

/** Table and column names, odd ones among them. Each is given once, in backquotes. */
final class Names {
  private final Dice dice;
  // Several differ only in case, or in characters that a topic or an Avro name cannot hold.
  private final List<String> oddTables =
      new ArrayList<>(
          List.of(
              "a.b",
              "a_b",
              "a b",
              "a-b",
              "a/b",
              "a+b",
              "A_B",
              "..",
              "100%",
              "naïve",
              "表",
              "back`tick",
              "it's",
              "order",
              "files",
              "1",
              "long".repeat(16)));
  private final List<String> oddColumns =
      new ArrayList<>(
          List.of(
              "a.b",
              "a b",
              "a_x20b",
              "a-b",
              "1st",
              "größe",
              "列",
              "back`tick",
              "say \"it\"",
              "select",
              "MiXed",
              "?",
              "_op",
              "_source_ts",
              "_synced_at",
              "_invalid_values",
              "_pos",
              "_file",
              "long".repeat(16)));
  private int count;

  Names(Dice dice) {
    this.dice = dice;
  }

  String table() {
    return next(oddTables, "t", 2);
  }

  String column() {
    return next(oddColumns, "c", 5);
  }

  private String next(List<String> odd, String prefix, int oneIn) {
    return Session.quote(
        !odd.isEmpty() && dice.oneIn(oneIn)
            ? odd.remove(dice.between(0, odd.size() - 1))
            : prefix + ++count);
  }
}
