package io.tidewater.source.validation;

import static io.tidewater.source.debezium.DebeziumSettings.DATABASES;
import static io.tidewater.source.debezium.DebeziumSettings.TABLES;

import io.tidewater.checks.ConnectSettings;
import io.tidewater.checks.Spelling;
import io.tidewater.format.Finding;
import io.tidewater.format.TableName;
import io.tidewater.source.debezium.DebeziumSettings;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Judges the include lists by the tables that there are. A table may be made later, so a list that
 * matches none is an error only if it does not look like one that waits.
 */
final class TableChoice {
  private static final Pattern OPEN_ENDED = Pattern.compile("[*+?{\\[]");
  private static final int EXAMPLES = 3;

  private final Map<String, String> settings;
  private final List<String> databases;
  private final List<TableName> tables;

  TableChoice(Map<String, String> settings, List<String> databases, List<TableName> tables) {
    this.settings = settings;
    this.databases = databases;
    this.tables = tables;
  }

  List<Finding> check(Predicate<TableName> included) {
    List<Pattern> entries = entries(TABLES);
    List<Pattern> idle =
        entries.stream()
            .filter(entry ->
                tables.stream().map(TableName::toString).noneMatch(entry.asMatchPredicate()))
            .toList();
    if (tables.stream().anyMatch(included)) {
      return idle.stream()
          .map(entry ->
              Finding.warning(TABLES, "Its entry " + entry + " matches no table yet" + hint(entry)))
          .toList();
    }
    List<Pattern> chosenDatabases = entries(DATABASES);
    if (!tables.isEmpty()
        && !chosenDatabases.isEmpty()
        && chosenDatabases.stream()
            .noneMatch(entry -> databases.stream().anyMatch(entry.asMatchPredicate()))) {
      return List.of(
          Finding.error(
              DATABASES,
              "%s matches no database. There are %s. Correct it, or make the database first"
                  .formatted(chosenDatabases, examples(databases.stream()))));
    }
    if (tables.isEmpty()
        || idle.size() < entries.size()
        || entries.isEmpty()
        || idle.stream().anyMatch(this::waits)) {
      return List.of(
          Finding.warning(
              TABLES,
              "The include and exclude lists leave no table, so nothing is replicated until one is"
                  + " made that they take"));
    }
    return List.of(
        Finding.error(
            TABLES,
            "%s matches none of the tables, such as %s. Each entry is a regular expression for a whole database.table, as in shop\\..* for all of shop. Correct it, or make the table first%s"
                .formatted(
                    entries,
                    examples(tables.stream().map(TableName::toString)),
                    hint(entries.get(0)))));
  }

  /** Whether it is for a database that is there, and either that is empty or the entry is open. */
  @SuppressWarnings("JdkObsolete") // Only hitEnd tells whether a longer name could match.
  private boolean waits(Pattern entry) {
    boolean open = OPEN_ENDED.matcher(entry.pattern()).find();
    return databases.stream()
        .filter(database ->
            open || tables.stream().noneMatch(table -> table.database().equals(database)))
        .anyMatch(database -> {
          Matcher start = entry.matcher(database + ".");
          return start.matches() || start.hitEnd();
        });
  }

  private String hint(Pattern entry) {
    String typed = entry.pattern().replaceAll("\\\\[QE]?", "");
    return tables.stream()
        .filter(table -> table.table().equalsIgnoreCase(typed))
        .findFirst()
        .map(TableName::toString)
        .or(() ->
            Spelling.nearest(
                typed,
                Stream.concat(
                        databases.stream().map(database -> database + "..*"),
                        tables.stream().map(TableName::toString))
                    .toList()))
        .filter(name -> !name.equalsIgnoreCase(typed))
        .map(name -> ". The nearest is " + name.replaceFirst("\\.", "\\\\."))
        .orElse("");
  }

  private List<Pattern> entries(String setting) {
    return DebeziumSettings.patterns(ConnectSettings.text(settings, setting));
  }

  private static String examples(Stream<String> names) {
    return String.join(", ", names.limit(EXAMPLES).toList());
  }
}
