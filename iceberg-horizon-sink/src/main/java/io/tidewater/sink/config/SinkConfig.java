package io.tidewater.sink.config;

import static io.tidewater.checks.ConnectSettings.text;

import io.tidewater.checks.ConnectSettings;
import io.tidewater.format.TemporaryFiles;
import io.tidewater.sink.catalog.Destination;
import io.tidewater.sink.catalog.LeanRestCatalog;
import io.tidewater.sink.horizon.HorizonSettings;
import io.tidewater.sink.horizon.Refusals;
import io.tidewater.sink.stock.Defaults;
import io.tidewater.sink.stream.Halt;
import io.tidewater.sink.tables.TableRules;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigException;

/** The sink's settings. */
public final class SinkConfig extends AbstractConfig {
  public static final String CATALOG = "iceberg.catalog";
  public static final String URI = CATALOG + ".uri";
  public static final String TOKEN = CATALOG + ".token";

  public static final String ASSIGNOR = "consumer.override.partition.assignment.strategy";
  public static final String WHOLE_TOPICS = "io.tidewater.sink.WholeTopicAssignor";
  private static final String TYPE = CATALOG + ".type";

  private static final String COMMIT_INTERVAL = "commit.interval.ms";
  private static final String RETRY_TIMEOUT = "retry.timeout.ms";
  private static final String TRUSTS_DEFAULTS = "debezium.trust.defaults";
  private static final String TRUSTS_GAPS = "debezium.trust.gaps";
  private static final String FAILURE_ACTION = "table.failure.action";
  private static final String CONCURRENCY = "commit.concurrency";
  private static final Map<String, String> CATALOG_DEFAULTS =
      Map.of(
          // The sink backs off by itself, and to a stated limit.
          "rest.client.max-retries", "1",
          "rest.client.connection-timeout-ms", "30000",
          "rest.client.socket-timeout-ms", "120000",
          "rest-metrics-reporting-enabled", "false");
  private static final String THREADS = "writer.threads";
  private static final String CACHE_DIRECTORY = "cache.dir";

  public static final ConfigDef DEFINITION =
      TableRules.define(HorizonSettings.define(new ConfigDef()))
          .define(
              URI,
              ConfigDef.Type.STRING,
              null,
              Importance.HIGH,
              "The address of a catalog other than Horizon, whose own follows from the account.")
          .define(
              TYPE,
              ConfigDef.Type.STRING,
              "rest",
              Importance.MEDIUM,
              "The kind of catalog, as in Apache's Iceberg sink.")
          .define(
              Refusals.WAREHOUSE,
              ConfigDef.Type.STRING,
              null,
              Importance.MEDIUM,
              "For a catalog other than Horizon: the warehouse, if it needs one.")
          .define(
              Refusals.CREDENTIAL,
              ConfigDef.Type.PASSWORD,
              null,
              Importance.LOW,
              "For a catalog other than Horizon: the OAuth client id and secret, with a colon"
                  + " between.")
          .define(
              TOKEN,
              ConfigDef.Type.PASSWORD,
              null,
              Importance.LOW,
              "For a catalog other than Horizon: a bearer token.")
          .define(
              CATALOG + ".s3.secret-access-key",
              ConfigDef.Type.PASSWORD,
              null,
              Importance.LOW,
              "For a catalog that vends no credentials: the secret of"
                  + " iceberg.catalog.s3.access-key-id.")
          .define(CATALOG, ConfigDef.Type.STRING, "iceberg", Importance.LOW, "The catalog's name.")
          .define(
              COMMIT_INTERVAL,
              ConfigDef.Type.LONG,
              10_000L,
              ConfigDef.Range.atLeast(1),
              Importance.HIGH,
              "How long a change waits for its table's commit. The end of a copy or of a large"
                  + " backlog is committed at once.")
          .define(
              FAILURE_ACTION,
              ConfigDef.Type.STRING,
              "fail",
              ConfigDef.CaseInsensitiveValidString.in("fail", "pause"),
              Importance.MEDIUM,
              "What one table's failure does: fail the task once its other tables have committed,"
                  + " or pause just that table.")
          .define(
              CONCURRENCY,
              ConfigDef.Type.INT,
              16,
              ConfigDef.Range.between(1, 100),
              Importance.LOW,
              "How many commits and other catalog calls a task has under way at once.")
          .define(
              TRUSTS_DEFAULTS,
              ConfigDef.Type.BOOLEAN,
              false,
              Importance.LOW,
              "For a stock connector's topic: take a column's default for its value, even where a"
                  + " converter or transform may have put it in place of NULL.")
          .define(
              TRUSTS_GAPS,
              ConfigDef.Type.BOOLEAN,
              false,
              Importance.LOW,
              "For a stock connector's topic: go on past missing offsets, even where retention may"
                  + " have removed them.")
          .define(
              RETRY_TIMEOUT,
              ConfigDef.Type.LONG,
              300_000L,
              ConfigDef.Range.atLeast(0),
              Importance.LOW,
              "How long a table's catalog or storage may keep failing before the table stops.")
          .define(
              THREADS,
              ConfigDef.Type.INT,
              24,
              ConfigDef.Range.between(1, 256),
              Importance.LOW,
              "How many tables a task writes or commits at once.")
          .define(
              CACHE_DIRECTORY,
              ConfigDef.Type.STRING,
              "",
              Importance.MEDIUM,
              "Where key indexes, open transactions and files before their upload are kept. Empty"
                  + " means the JVM's temporary directory. Losing it loses nothing.");

  private final Map<String, String> settings;

  public SinkConfig(Map<String, String> settings) {
    super(DEFINITION, settings, false);
    if (!ConnectSettings.hasDeadLetters(settings)) {
      ConnectSettings.refuseTolerance(settings);
    }
    this.settings = new HashMap<>(settings);
    Map<String, String> problems = problems(settings);
    if (!problems.isEmpty()) {
      throw new ConfigException(String.join(". ", problems.values()));
    }
  }

  /** What is wrong beyond single values, by setting. */
  public static Map<String, String> problems(Map<String, String> settings) {
    HorizonSettings horizon = new HorizonSettings(settings);
    Map<String, String> problems = horizon.problems();
    problems.putAll(tableRules(settings).problems());
    boolean rest =
        text(settings, TYPE).matches("(?i)(rest)?")
            && !settings.containsKey(CATALOG + ".catalog-impl");
    String uri = text(settings, URI);
    if (rest && uri.isEmpty() && !horizon.isUsed()) {
      problems.put(
          URI,
          "Set snowflake.account for Horizon, iceberg.catalog.uri for another REST catalog, or"
              + " iceberg.catalog.type for another kind");
    } else if (rest && !uri.matches("(?i)(https?://\\S+)?")) {
      problems.put(URI, URI + " must be a URL that starts with https:// or http://");
    }
    return problems;
  }

  /** Whether several tasks could each get some partitions of a stock connector's topic. */
  public static boolean maySplitTopics(Map<String, String> settings) {
    return ConnectSettings.carriesRows(settings)
        && !text(settings, ASSIGNOR).startsWith(WHOLE_TOPICS);
  }

  public static TableRules tableRules(Map<String, String> settings) {
    return new TableRules(settings, new HorizonSettings(settings).isUsed());
  }

  /** The catalog with its login, not yet opened. */
  public Destination destination() {
    HorizonSettings horizon = new HorizonSettings(settings);
    Map<String, String> properties = new HashMap<>(CATALOG_DEFAULTS);
    if (horizon.isUsed()) {
      properties.putAll(horizon.catalogProperties());
    }
    properties.putAll(withPrefix(CATALOG + "."));
    if (!properties.containsKey("catalog-impl")) {
      properties.putIfAbsent("type", "rest");
      if (properties.remove("type", "rest")) {
        properties.put("catalog-impl", LeanRestCatalog.class.getName());
      }
    }
    return new Destination(
        () -> openCatalog(properties),
        tableRules(settings),
        new Refusals(horizon),
        getInt(CONCURRENCY));
  }

  private Catalog openCatalog(Map<String, String> properties) {
    Configuration hadoop = new Configuration();
    withPrefix("iceberg.hadoop.").forEach(hadoop::set);
    try {
      return CatalogUtil.buildIcebergCatalog(getString(CATALOG), properties, hadoop);
    } catch (IllegalArgumentException | UnsupportedOperationException e) {
      throw new Halt(
              "to the catalog",
              String.valueOf(e.getMessage()),
              "Check the iceberg.catalog.* settings")
          .about(String.valueOf(e.getMessage()).contains("catalog type") ? TYPE : CATALOG);
    }
  }

  public static boolean pausesTables(Map<String, String> settings) {
    return text(settings, FAILURE_ACTION).equalsIgnoreCase("pause");
  }

  public Defaults defaults() {
    return getBoolean(TRUSTS_DEFAULTS)
        ? Defaults.TRUSTED
        : ConnectSettings.mayReplaceNulls(settings) ? Defaults.DOUBTED : Defaults.KEPT;
  }

  public boolean trustsGaps() {
    return getBoolean(TRUSTS_GAPS);
  }

  public Duration commitInterval() {
    return Duration.ofMillis(getLong(COMMIT_INTERVAL));
  }

  public Duration retryTimeout() {
    return Duration.ofMillis(getLong(RETRY_TIMEOUT));
  }

  public int threads() {
    return getInt(THREADS);
  }

  public Path cacheDirectory() {
    return TemporaryFiles.directory(getString(CACHE_DIRECTORY));
  }

  private Map<String, String> withPrefix(String prefix) {
    Map<String, String> properties = new HashMap<>();
    originalsWithPrefix(prefix)
        .forEach((key, value) -> properties.put(key, String.valueOf(value).strip()));
    return properties;
  }
}
