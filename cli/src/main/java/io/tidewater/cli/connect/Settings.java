package io.tidewater.cli.connect;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.tidewater.cli.print.BadInput;
import io.tidewater.source.config.SourceConfig;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigTransformer;
import org.apache.kafka.common.config.provider.ConfigProvider;
import org.apache.kafka.common.config.provider.DirectoryConfigProvider;
import org.apache.kafka.common.config.provider.EnvVarConfigProvider;
import org.apache.kafka.common.config.provider.FileConfigProvider;

/**
 * A connector's config.
 *
 * @param written as a worker gets it
 * @param overrides what differs on this machine, such as host names and secrets
 */
public record Settings(Side side, Map<String, String> written, Map<String, String> overrides) {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^}:]+):[^}]*}");

  public String name() {
    return written.getOrDefault("name", side.toString());
  }

  /** The config for use here, with placeholders filled as Kafka's own providers fill them. */
  public Map<String, String> local() {
    Map<String, String> config = new HashMap<>(written);
    config.putAll(overrides);
    Map<String, ConfigProvider> providers =
        Map.of(
            "file", new FileConfigProvider(),
            "dir", new DirectoryConfigProvider(),
            "directory", new DirectoryConfigProvider(),
            "env", new EnvVarConfigProvider());
    providers.values().forEach(provider -> provider.configure(Map.of()));
    config.replaceAll((key, value) -> fill(new ConfigTransformer(providers), key, value));
    return config;
  }

  /**
   * A source's config with only what leads to its topics, so that MySQL's secrets need not be here.
   */
  public SourceConfig forTopics() {
    Predicate<String> needed =
        key -> key.equals(SourceConfig.PREFIX) || key.startsWith(SourceConfig.HISTORY);
    Map<String, String> config =
        new Settings(
                side,
                Maps.filterKeys(written, needed::test),
                Maps.filterKeys(overrides, needed::test))
            .local();
    config.putAll(Map.of("database.hostname", "unused", "database.user", "unused"));
    return new SourceConfig(config);
  }

  private String fill(ConfigTransformer transformer, String key, String value) {
    try {
      String filled = requireNonNull(transformer.transform(Map.of(key, value)).data().get(key));
      if (PLACEHOLDER.matcher(value).results().noneMatch(found -> filled.contains(found.group()))) {
        return filled;
      }
    } catch (ConfigException e) {
      throw unfilled(key);
    }
    throw unfilled(key);
  }

  private BadInput unfilled(String key) {
    return new BadInput(
        ("Cannot fill the placeholder in the %1$s's %2$s on this machine. Put its file or variable"
                + " here, or give the value with --%1$s-set '%2$s=${env:NAME}'")
            .formatted(side, key));
  }

  /** Leaves the values out, since some are secrets. */
  @Override
  public String toString() {
    return name();
  }
}
