package io.tidewater.sink.tables;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.tidewater.format.TableName;
import io.tidewater.sink.layout.NameCase;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * An Iceberg table's name with placeholders. It is split first, so a dot in MySQL's names stays
 * text.
 */
record NameTemplate(List<String> levels) {
  static final String DEFAULT = "{database}.{table}";
  private static final Pattern PLACEHOLDER = Pattern.compile("(?i)\\{(database|db|table)}");

  static NameTemplate parse(String text) {
    List<String> levels =
        Splitter.on('.').trimResults().splitToList(text.isEmpty() ? DEFAULT : text);
    checkArgument(
        levels.size() > 1
            && !levels.contains("")
            && CharMatcher.anyOf("{},").matchesNoneOf(PLACEHOLDER.matcher(text).replaceAll("")));
    return new NameTemplate(levels);
  }

  TableIdentifier fill(TableName table, NameCase names) {
    return TableIdentifier.of(
        levels.stream()
            .map(level ->
                PLACEHOLDER
                    .matcher(level)
                    .replaceAll(found ->
                        Matcher.quoteReplacement(
                            found.group(1).equalsIgnoreCase("table")
                                ? table.table()
                                : table.database())))
            .map(names::of)
            .toArray(String[]::new));
  }
}
