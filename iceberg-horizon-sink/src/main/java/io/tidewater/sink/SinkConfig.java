package io.tidewater.sink;

import io.tidewater.format.TemporaryFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** The sink's settings. */
public final class SinkConfig extends AbstractConfig {
  private static final String CATALOG = "iceberg.catalog";
  private static final String CREATE_PROPERTIES = "iceberg.tables.auto-create-props.";
  private static final String FORMAT_VERSION = CREATE_PROPERTIES + "format-version";
  private static final String COMMIT_INTERVAL = "commit.interval.ms";
  private static final String RETRY_TIMEOUT = "retry.timeout.ms";
  private static final String THREADS = "writer.threads";
  private static final String CACHE_DIRECTORY = "cache.dir";

  public static final ConfigDef DEFINITION =
      new ConfigDef()
          .define(CATALOG, ConfigDef.Type.STRING, "iceberg", Importance.LOW, "The catalog's name.")
          .define(
              COMMIT_INTERVAL,
              ConfigDef.Type.LONG,
              10_000L,
              ConfigDef.Range.atLeast(1),
              Importance.HIGH,
              "How long a change waits for its table's commit.")
          .define(
              FORMAT_VERSION,
              ConfigDef.Type.INT,
              2,
              ConfigDef.Range.between(2, 3),
              Importance.MEDIUM,
              "The format of new tables: 2 has position deletes, 3 has deletion vectors.")
          .define(
              RETRY_TIMEOUT,
              ConfigDef.Type.LONG,
              300_000L,
              ConfigDef.Range.atLeast(0),
              Importance.LOW,
              "How long a table's catalog or storage may keep failing before the task does.")
          .define(
              THREADS,
              ConfigDef.Type.INT,
              8,
              ConfigDef.Range.between(1, 256),
              Importance.LOW,
              "How many tables a task writes or commits at once.")
          .define(
              CACHE_DIRECTORY,
              ConfigDef.Type.STRING,
              "",
              Importance.MEDIUM,
              "Where key indexes and open transactions are kept. Empty means the JVM's temporary"
                  + " directory.");

  public SinkConfig(Map<String, String> settings) {
    super(DEFINITION, settings, false);
  }

  /** What is wrong beyond single values, by setting. */
  static Map<String, String> problems(Map<String, String> settings) {
    Map<String, String> problems = new TreeMap<>();
    if (!settings.containsKey(CATALOG + ".type")
        && !settings.containsKey(CATALOG + ".catalog-impl")
        && !settings.containsKey(CATALOG + ".uri")) {
      problems.put(
          CATALOG,
          "Set iceberg.catalog.uri to the address of a REST catalog, or iceberg.catalog.type for"
              + " another kind");
    }
    return problems;
  }

  String catalogName() {
    return getString(CATALOG);
  }

  Map<String, String> catalogProperties() {
    Map<String, String> properties = withPrefix(CATALOG + ".");
    if (!properties.containsKey("catalog-impl")) {
      properties.putIfAbsent("type", "rest");
    }
    return properties;
  }

  Map<String, String> hadoopProperties() {
    return withPrefix("iceberg.hadoop.");
  }

  Map<String, String> createProperties() {
    return withPrefix(CREATE_PROPERTIES);
  }

  Duration commitInterval() {
    return Duration.ofMillis(getLong(COMMIT_INTERVAL));
  }

  Duration retryTimeout() {
    return Duration.ofMillis(getLong(RETRY_TIMEOUT));
  }

  int threads() {
    return getInt(THREADS);
  }

  Path cacheDirectory() {
    return TemporaryFiles.directory(getString(CACHE_DIRECTORY));
  }

  private Map<String, String> withPrefix(String prefix) {
    Map<String, String> properties = new HashMap<>();
    originalsWithPrefix(prefix)
        .forEach((key, value) -> properties.put(key, String.valueOf(value).strip()));
    return properties;
  }
}
