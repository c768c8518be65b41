package io.tidewater.source.validation;

import static io.tidewater.source.config.SourceConfig.HISTORY;
import static io.tidewater.source.config.SourceConfig.HISTORY_SERVERS;
import static io.tidewater.source.debezium.DebeziumSettings.HOSTNAME;
import static io.tidewater.source.debezium.DebeziumSettings.PASSWORD;
import static io.tidewater.source.debezium.DebeziumSettings.PORT;
import static io.tidewater.source.debezium.DebeziumSettings.USER;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.tidewater.checks.ConnectSettings;
import io.tidewater.checks.Review;
import io.tidewater.checks.Spelling;
import io.tidewater.format.Finding;
import io.tidewater.format.TableName;
import io.tidewater.source.config.SourceConfig;
import io.tidewater.source.debezium.DebeziumSettings;
import io.tidewater.source.mysql.Inspection;
import io.tidewater.source.poll.SyncRules;
import io.tidewater.source.tls.TlsSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** All that can be found wrong with a config of the source. */
public final class SourceChecks {
  private static final Spelling SPELLING =
      new Spelling(
          Sets.union(
              SourceConfig.DEFINITION.names(),
              Set.of(
                  "topic.creation.default.partitions",
                  "topic.creation.default.replication.factor")),
          name ->
              DebeziumSettings.isPassedOn(name)
                  || name.startsWith(SyncRules.NAMED)
                  || name.startsWith(HISTORY + "producer.")
                  || name.startsWith(HISTORY + "consumer."),
          DebeziumSettings::isKnown);

  private SourceChecks() {}

  /** Takes at most about half a minute, and writes nothing to MySQL or Kafka. */
  public static List<Finding> run(Map<String, String> settings) {
    Review review = new Review(SourceConfig.DEFINITION, settings);
    review.add(
        SourceConfig.sendsEnvelopes(settings)
            ? envelopes(settings)
            : ConnectSettings.checkBatches(settings));
    review.addErrors(config(review).problems());
    review.add(
        SPELLING.check(Sets.filter(settings.keySet(), name -> !SourceConfig.isUnsupported(name))));

    SourceConfig config = config(review);
    // A server is never asked with less protection than the config meant to have.
    if (review.isSound(HOSTNAME, PORT, USER, PASSWORD, "database.ssl", "ssh")) {
      probeMySql(review, config);
    }
    if (review.isSound(HISTORY)) {
      review.probe(HISTORY_SERVERS, "Kafka", () -> HistoryCheck.run(config, "producer"));
      if (!config.historyClient("consumer").equals(config.historyClient("producer"))) {
        review.probe(HISTORY_SERVERS, "Kafka", () -> HistoryCheck.run(config, "consumer"));
      }
    }
    return review.finish();
  }

  private static List<Finding> envelopes(Map<String, String> settings) {
    // The source has no use for dead letters.
    List<Finding> findings =
        new ArrayList<>(
            ConnectSettings.checkRows(
                Maps.filterKeys(settings, key -> !key.startsWith("errors.deadletterqueue."))));
    if (ConnectSettings.isBytes(ConnectSettings.text(settings, "key.converter"))) {
      findings.add(
          Finding.error(
              "key.converter",
              "In the debezium format a key is a row too. Give it the same converter as the"
                  + " values"));
    }
    if (!ConnectSettings.text(settings, "header.converter")
        .matches("|.*(SimpleHeader|String)(Converter)?")) {
      findings.add(
          Finding.error("header.converter", "The headers must stay plain text. Leave it out"));
    }
    return findings;
  }

  /** Of the sound settings, so that one mistake hides no other. No probe uses the stand-ins. */
  private static SourceConfig config(Review review) {
    Map<String, String> sound = review.soundSettings();
    for (String required : List.of(SourceConfig.PREFIX, HOSTNAME, USER, HISTORY_SERVERS)) {
      sound.putIfAbsent(required, "unset");
    }
    sound.putAll(DebeziumSettings.timeouts(Review.PATIENCE));
    return new SourceConfig(sound);
  }

  private static void probeMySql(Review review, SourceConfig config) {
    TlsSettings tls = config.debezium().tls();
    if (tls.hasTruststore() && !tls.mode().verifies()) {
      review.add(
          List.of(
              Finding.warning(
                  TlsSettings.MODE,
                  "It is "
                      + tls.mode()
                      + ", so queries do not check the server's certificate against the truststore."
                      + " Set it to verify_identity")));
    }
    boolean listsAreSound = review.isSound("table.", "database.include", "database.exclude");
    Predicate<TableName> included = table -> listsAreSound && config.debezium().includes(table);
    Map<String, String> settings = review.soundSettings();
    review.probe(
        HOSTNAME,
        "MySQL",
        () ->
            Inspection.run(
                config.debezium(),
                config.syncs(),
                included,
                (databases, tables) ->
                    listsAreSound
                        ? new TableChoice(settings, databases, tables)
                            .check(included.or(config.syncs().queries()::contains))
                        : List.of()));
  }
}
