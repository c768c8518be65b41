package io.tidewater.checks;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.tidewater.format.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;

/** What both connectors need of Connect's own settings. */
public final class ConnectSettings {
  public static final String CONVERTER = "value.converter";
  static final String TOLERANCE = "errors.tolerance";
  static final String TRANSFORMS = "transforms";

  private static final String DEAD_LETTERS = "errors.deadletterqueue.topic.name";
  private static final String KEEPS_NULLS = ".replace.null.with.default";
  private static final String BYTES = "org.apache.kafka.connect.converters.ByteArrayConverter";
  private static final String NO_TOLERANCE =
      "It is all, and must be none: Connect would pass over records that fail, and the table would"
          + " silently lack them. Leave it out. Only a sink of a stock connector's topics can have"
          + " it, with "
          + DEAD_LETTERS;
  private static final String KAFKAS = "(org\\.apache\\.kafka\\.connect\\.transforms\\.)?";

  private ConnectSettings() {}

  /** For a connector whose records are batches. */
  public static List<Finding> checkBatches(Map<String, String> settings) {
    List<Finding> findings = new ArrayList<>();
    String converter = text(settings, CONVERTER);
    if (converter.isEmpty()) {
      findings.add(
          Finding.warning(
              CONVERTER, "It is not set. Unless the workers' own is the same, set it to " + BYTES));
    } else if (carriesRows(settings)) {
      findings.add(Finding.error(CONVERTER, "It is " + converter + ", and must be " + BYTES));
    }
    if (toleratesErrors(settings)) {
      findings.add(Finding.error(TOLERANCE, NO_TOLERANCE));
    }
    aliases(settings).forEach(alias -> transform(settings, alias).ifPresent(findings::add));
    return findings;
  }

  /** For a connector whose records are one row each. */
  public static List<Finding> checkRows(Map<String, String> settings) {
    List<Finding> findings = new ArrayList<>();
    String converter = text(settings, CONVERTER);
    if (isBytes(converter) || converter.matches(".*String(Converter)?")) {
      findings.add(
          Finding.error(
              CONVERTER,
              "It is %s. Rows need a converter that carries schemas, such as JsonConverter or an Avro one, and batches need %s"
                  .formatted(converter, BYTES)));
    }
    if (text(settings, CONVERTER + ".schemas.enable").equalsIgnoreCase("false")) {
      findings.add(
          Finding.error(
              CONVERTER + ".schemas.enable",
              "It is false, and must be true: without schemas, JSON does not tell a date from a"
                  + " number, or a decimal from text"));
    }
    if (toleratesErrors(settings) && !hasDeadLetters(settings)) {
      findings.add(Finding.error(TOLERANCE, NO_TOLERANCE));
    }
    return findings;
  }

  /** Whether the config names a converter, and not the one for batches. */
  public static boolean carriesRows(Map<String, String> settings) {
    return !text(settings, CONVERTER).isEmpty() && !isBytes(text(settings, CONVERTER));
  }

  /** Connect also takes a converter's short names. */
  public static boolean isBytes(String converter) {
    return converter.matches(".*ByteArray(Converter)?");
  }

  /** Whether records of rows that fail go to a topic of their own. */
  public static boolean hasDeadLetters(Map<String, String> settings) {
    return toleratesErrors(settings)
        && carriesRows(settings)
        && !text(settings, DEAD_LETTERS).isEmpty();
  }

  /**
   * Whether the converter, or a transform, may put a column's default in place of NULL. Both do
   * unless they are told not to.
   */
  public static boolean mayReplaceNulls(Map<String, String> settings) {
    return Stream.concat(
            Stream.of(CONVERTER).filter(key -> text(settings, key).matches("|.*Json(Converter)?")),
            aliases(settings).stream()
                .map(alias -> TRANSFORMS + "." + alias)
                .filter(key ->
                    text(settings, key + ".type").matches(".*(ExtractNewRecordState|\\$Value)")))
        .anyMatch(key -> !text(settings, key + KEEPS_NULLS).equalsIgnoreCase("false"));
  }

  /** For a config that was stored without validation, or before this was checked. */
  public static void refuseTolerance(Map<String, String> settings) {
    if (toleratesErrors(settings)) {
      throw new ConfigException(TOLERANCE + ": " + NO_TOLERANCE);
    }
  }

  /** A setting without the spaces around it; empty if it is absent. */
  public static String text(Map<String, String> settings, String name) {
    return Strings.nullToEmpty(settings.get(name)).strip();
  }

  private static boolean toleratesErrors(Map<String, String> settings) {
    return text(settings, TOLERANCE).equalsIgnoreCase("all");
  }

  private static List<String> aliases(Map<String, String> settings) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToList(text(settings, TRANSFORMS));
  }

  private static Optional<Finding> transform(Map<String, String> settings, String alias) {
    String type = text(settings, TRANSFORMS + "." + alias + ".type");
    if (type.isEmpty() || type.matches(KAFKAS + "(InsertHeader|DropHeaders)")) {
      return Optional.empty();
    }
    String message =
        "The transform %s is %s. A record is a batch of changes in bytes: all of a table's must arrive unchanged, in one topic of their own. "
            .formatted(alias, type);
    boolean breaks =
        type.matches(KAFKAS + "(\\w+\\$Value|ValueToKey|TimestampRouter|Filter)")
            && text(settings, TRANSFORMS + "." + alias + ".predicate").isEmpty();
    return Optional.of(
        breaks
            ? Finding.error(TRANSFORMS, message + "Remove it")
            : Finding.warning(TRANSFORMS, message + "Remove it unless it keeps to that"));
  }
}
