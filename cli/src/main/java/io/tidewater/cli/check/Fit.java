package io.tidewater.cli.check;

import com.google.common.base.Splitter;
import io.tidewater.checks.ConnectSettings;
import io.tidewater.cli.print.Texts;
import io.tidewater.format.Finding;
import io.tidewater.format.Json;
import io.tidewater.format.TableName;
import io.tidewater.sink.tables.TableRules;
import io.tidewater.source.config.SourceConfig;
import io.tidewater.source.outbox.Topics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What only both configs together show: whether the sink takes just what the source sends. */
final class Fit {
  private final SourceConfig source;
  private final TableRules rules;
  private final Map<TableName, String> topics = new LinkedHashMap<>();

  Fit(SourceConfig source, List<TableName> tables, TableRules rules) {
    this.source = source;
    this.rules = rules;
    Topics assigner = new Topics(source.topicPrefix(), List.of());
    tables.forEach(table -> topics.put(table, assigner.assign(table)));
  }

  String topic(TableName table) {
    return topics.getOrDefault(table, "");
  }

  List<Finding> problems(Map<String, String> sent, Map<String, String> sink) {
    List<Finding> problems = new ArrayList<>(collisions());
    rules
        .strays(List.copyOf(topics.keySet()))
        .forEach(key ->
            problems.add(
                Finding.warning(key, "It names no table of the source, so it has no effect yet")));
    if (!ConnectSettings.text(sink, ConnectSettings.CONVERTER).isEmpty()
        && SourceConfig.sendsEnvelopes(sent) != ConnectSettings.carriesRows(sink)) {
      problems.add(
          Finding.error(
              ConnectSettings.CONVERTER,
              "It cannot read the source's record.format. Give it the source's converter, which for"
                  + " batches is ByteArrayConverter"));
    }
    String regex = sink.getOrDefault("topics.regex", "").strip();
    String setting = regex.isEmpty() ? "topics" : "topics.regex";
    Predicate<String> taken;
    try {
      taken =
          regex.isEmpty()
              ? Splitter.on(',').trimResults().splitToList(sink.getOrDefault(setting, ""))::contains
              : Pattern.compile(regex).asMatchPredicate();
    } catch (PatternSyntaxException e) {
      return problems; // The sink's own checks report it.
    }
    String cure =
        "For all the source's tables, use only \"topics.regex\": "
            + Json.write((source.topicPrefix() + ".").replace(".", "\\.") + ".*");
    List<String> missed = topics.values().stream().filter(taken.negate()).toList();
    if (!missed.isEmpty()) {
      // Another sink may be meant to take the rest.
      problems.add(
          new Finding(
              setting,
              missed.size() == topics.size() ? Finding.Severity.ERROR : Finding.Severity.WARNING,
              "It leaves out %s of the source, such as %s. %s"
                  .formatted(Texts.count(missed.size(), "topic"), missed.get(0), cure)));
    }
    Stream.of(source.heartbeatTopic(), source.historyTopic())
        .filter(taken)
        .forEach(topic ->
            problems.add(
                Finding.error(setting, "It takes " + topic + ", which holds no table. " + cure)));
    return problems;
  }

  private List<Finding> collisions() {
    return topics.keySet().stream()
        .collect(Collectors.groupingBy(rules::identifier))
        .values()
        .stream()
        .filter(sharing -> sharing.size() > 1)
        .map(sharing ->
            Finding.error(
                sharing.stream()
                            .map(table -> table.toString().toUpperCase(Locale.ROOT))
                            .distinct()
                            .count()
                        == 1
                    ? TableRules.NAME_CASE
                    : TableRules.ALL + "name",
                "The tables "
                    + sharing
                    + " would get the same name. Exclude all but one, or keep them apart with"
                    + " iceberg.names.case or iceberg.tables.name."))
        .toList();
  }
}
