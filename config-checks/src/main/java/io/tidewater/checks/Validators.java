package io.tidewater.checks;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/** Checks of single values, which say what they found and what is needed. */
public final class Validators {
  public static final ConfigDef.Validator HOST_OR_NONE = host("|");
  public static final ConfigDef.Validator HOST = host("");

  public static final ConfigDef.Validator ZONE =
      parses(Validators::zone, "a zone such as Europe/Paris or +02:00");

  private Validators() {}

  /** Takes any case, and empty for UTC. */
  public static ZoneId zone(String name) {
    return ZoneId.of(
        name.isEmpty()
            ? "UTC"
            : ZoneId.getAvailableZoneIds().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .orElse(name));
  }

  public static ConfigDef.Validator matches(String pattern, String expected) {
    return parses(text -> checkArgument(text.matches(pattern)), expected);
  }

  public static ConfigDef.Validator parses(Consumer<String> parser, String expected) {
    return (name, value) -> {
      String text = Objects.toString(value, "");
      try {
        parser.accept(text);
      } catch (IllegalArgumentException | DateTimeException e) {
        // A pasted URL may hold a password.
        String found = text.contains("://") || text.contains("@") ? "" : ", not '" + text + "'";
        throw new ConfigException(name + " must be " + expected + found);
      }
    };
  }

  private static ConfigDef.Validator host(String orElse) {
    return matches(
        "[\\w.-]+|\\[[0-9A-Fa-f:.]+]" + orElse,
        "a bare host name or address, with the port in a setting of its own");
  }
}
