package io.tidewater.sink.validation;

import static io.tidewater.checks.ConnectSettings.text;

import com.google.common.collect.Sets;
import io.tidewater.checks.ConnectSettings;
import io.tidewater.checks.Review;
import io.tidewater.checks.Spelling;
import io.tidewater.format.Finding;
import io.tidewater.sink.config.SinkConfig;
import io.tidewater.sink.tables.TableRules;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** All that can be found wrong with a config of the sink. */
public final class SinkChecks {
  private static final String TOPICS = "topics";
  private static final String REGEX = "topics.regex";
  private static final String ASSIGNOR = SinkConfig.ASSIGNOR;
  private static final Spelling SPELLING =
      new Spelling(
          Sets.union(SinkConfig.DEFINITION.names(), Set.of(TOPICS, REGEX, ASSIGNOR)),
          Pattern.compile("iceberg\\.(catalog|hadoop)\\..+")
              .asMatchPredicate()
              .or(TableRules::isOpenName),
          name -> false);

  private SinkChecks() {}

  /** Takes at most about half a minute, and writes nothing to the catalog or its storage. */
  public static List<Finding> run(Map<String, String> settings) {
    Review review = new Review(SinkConfig.DEFINITION, settings);
    review.add(
        ConnectSettings.carriesRows(settings)
            ? ConnectSettings.checkRows(settings)
            : ConnectSettings.checkBatches(settings));
    review.add(SPELLING.check(settings.keySet()));
    review.add(topics(settings));
    review.add(assignor(settings));
    review.addErrors(SinkConfig.problems(settings));
    if (review.isSound("snowflake.", SinkConfig.CATALOG, "errors.")) {
      CatalogCheck catalog = new CatalogCheck(review.soundSettings());
      review.probe(catalog.addressSetting(), "the catalog", catalog::run);
    }
    return review.finish();
  }

  /** Connect finds these errors too, but a config may be checked where there is no worker. */
  private static List<Finding> topics(Map<String, String> settings) {
    String regex = text(settings, REGEX);
    String example = "tidewater\\..* for the prefix tidewater";
    if (regex.isEmpty() == text(settings, TOPICS).isEmpty()) {
      return List.of(
          Finding.error(REGEX, "Give exactly one of topics and topics.regex, such as " + example));
    }
    try {
      return Pattern.matches(regex, "tidewater-history.tidewater")
          ? List.of(
              Finding.warning(
                  REGEX,
                  regex
                      + " would match the source's history and heartbeat topics too. Match the"
                      + " tables' alone, as with "
                      + example))
          : List.of();
    } catch (PatternSyntaxException e) {
      return List.of(
          Finding.error(
              REGEX,
              regex
                  + " is no regular expression ("
                  + e.getDescription()
                  + "). Give one such as "
                  + example));
    }
  }

  private static List<Finding> assignor(Map<String, String> settings) {
    String assignor = text(settings, ASSIGNOR);
    if (SinkConfig.maySplitTopics(settings) && !text(settings, "tasks.max").matches("1?")) {
      return List.of(
          Finding.warning(
              ASSIGNOR,
              "A table has one writer, so the sink runs one task unless this is "
                  + SinkConfig.WHOLE_TOPICS));
    }
    if (text(settings, "tasks.max").matches("1?")
        || text(settings, "consumer.override.group.protocol").equalsIgnoreCase("consumer")) {
      return List.of();
    }
    String cure =
        " gives all tables to the first task. Set it to"
            + " org.apache.kafka.clients.consumer.CooperativeStickyAssignor";
    if (assignor.isEmpty()) {
      return List.of(
          Finding.warning(
              ASSIGNOR, "It is not set. Unless the workers have another, Kafka's default" + cure));
    }
    // Of several, the consumers agree on the first.
    return assignor.matches("(?s)[^,]*\\bRangeAssignor\\b.*")
        ? List.of(Finding.error(ASSIGNOR, "It is " + assignor + ", which" + cure))
        : List.of();
  }
}
