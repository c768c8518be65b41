package io.tidewater.cli.read;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import io.tidewater.cli.print.BadInput;
import io.tidewater.format.TableName;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Names of tables as people type them. */
final class TypedNames {
  private static final int SHOWN = 10;

  private TypedNames() {}

  /** Takes any case, quotes and a missing database, for as long as just one table fits. */
  static TableName find(String typed, List<TableName> tables) {
    String bare = CharMatcher.anyOf("`\"").removeFrom(typed.strip());
    List<TableName> found =
        Stream.<Predicate<TableName>>of(
                table -> table.toString().equals(typed),
                table -> table.toString().equals(bare),
                table -> table.toString().equalsIgnoreCase(bare),
                table -> table.table().equalsIgnoreCase(bare))
            .map(fits -> tables.stream().filter(fits).toList())
            .filter(fitting -> !fitting.isEmpty())
            .findFirst()
            .orElseThrow(() ->
                new BadInput(
                    "The source captures no table " + typed + ". It captures " + some(tables)));
    if (found.size() > 1) {
      throw new BadInput("Several tables fit " + typed + ". Name one of " + some(found));
    }
    return found.get(0);
  }

  private static String some(List<TableName> tables) {
    return tables.isEmpty()
        ? "none"
        : tables.stream().limit(SHOWN).map(TableName::toString).collect(joining(", "))
            + (tables.size() > SHOWN ? " and more" : "");
  }
}
