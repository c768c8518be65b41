package io.tidewater.source.config;

import static io.tidewater.checks.Validators.matches;
import static io.tidewater.checks.Validators.parses;
import static io.tidewater.source.debezium.DebeziumSettings.PATTERNS;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import io.tidewater.checks.ConnectSettings;
import io.tidewater.checks.Validators;
import io.tidewater.format.TableName;
import io.tidewater.format.TemporaryFiles;
import io.tidewater.source.capture.CaptureSettings;
import io.tidewater.source.debezium.DebeziumSettings;
import io.tidewater.source.poll.SyncRules;
import io.tidewater.source.rows.Envelopes;
import io.tidewater.source.value.TypeOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** The source's settings. */
public final class SourceConfig extends AbstractConfig {
  public static final String PREFIX = "topic.prefix";
  public static final String HISTORY = "schema.history.internal.";
  public static final String HISTORY_SERVERS = HISTORY + "kafka.bootstrap.servers";
  public static final String HISTORY_TOPIC = HISTORY + "kafka.topic";

  private static final String FORMAT = "record.format";
  private static final String RECOPY = "recopy.tables";
  private static final String PURGED = "binlog.purged.action";
  private static final String THREADS = "copy.threads";
  private static final String CHUNK_ROWS = "copy.chunk.rows";
  private static final String COPY_RATE = "copy.max.rows.per.second";
  private static final String REPAIR_INTERVAL = "copy.repair.interval.ms";
  private static final String BOOLEANS = "type.boolean.columns";
  private static final String ZONED = "type.timestamptz.columns";
  private static final String ZONE = "type.timestamptz.zone";
  private static final String TIMES = "type.time.columns";
  private static final String TEXTS = "type.text.columns";
  private static final String VARIANTS = "type.variant.columns";
  private static final String RETRY_TIMEOUT = "retry.timeout.ms";
  private static final String CACHE_DIRECTORY = "cache.dir";

  // Ignoring these settings of Debezium's would send what their author meant to keep back.
  private static final Pattern UNSUPPORTED =
      Pattern.compile(
          "column\\.(mask|truncate)\\..*|(table|column|database)\\.(whitelist|blacklist)|snapshot\\.select\\.statement\\.overrides|message\\.key\\.columns|gtid\\.source\\.(in|ex)cludes");

  public static final ConfigDef DEFINITION =
      SyncRules.define(
              DebeziumSettings.define(
                  new ConfigDef()
                      .define(
                          PREFIX,
                          ConfigDef.Type.STRING,
                          ConfigDef.NO_DEFAULT_VALUE,
                          matches(
                              "[A-Za-z0-9._-]{1,100}",
                              "up to 100 letters, digits, dots, hyphens and underscores"),
                          Importance.HIGH,
                          "Starts the name of each table's topic. A new prefix starts over with new"
                              + " copies.")))
          .define(
              HISTORY_SERVERS,
              ConfigDef.Type.STRING,
              ConfigDef.NO_DEFAULT_VALUE,
              new ConfigDef.NonEmptyString(),
              Importance.HIGH,
              "The Kafka brokers that hold the history topic.")
          .define(
              HISTORY_TOPIC,
              ConfigDef.Type.STRING,
              "",
              Importance.LOW,
              "The history topic, which the source makes, compacted. Empty means"
                  + " tidewater-history.<prefix>.")
          .define(
              FORMAT,
              ConfigDef.Type.STRING,
              "batch",
              ConfigDef.CaseInsensitiveValidString.in("batch", "debezium"),
              Importance.MEDIUM,
              "What a record is: a batch of changes, or with debezium one standard envelope a row,"
                  + " which is several times slower.")
          .define(
              RECOPY,
              ConfigDef.Type.STRING,
              "",
              parses(SourceConfig::recopies, "regular expressions with commas between"),
              Importance.MEDIUM,
              "Tables to copy again, once for each new entry. Add @ and any label to repeat an"
                  + " entry.")
          .define(
              PURGED,
              ConfigDef.Type.STRING,
              "recopy",
              ConfigDef.CaseInsensitiveValidString.in("recopy", "stop"),
              Importance.MEDIUM,
              "What to do if binlog files were purged before they were read: recopy all tables, or"
                  + " stop the task.")
          .define(
              THREADS,
              ConfigDef.Type.INT,
              4,
              ConfigDef.Range.between(1, 64),
              Importance.MEDIUM,
              "How many chunks are read at once.")
          .define(
              CHUNK_ROWS,
              ConfigDef.Type.INT,
              16_384,
              ConfigDef.Range.atLeast(1),
              Importance.LOW,
              "The most rows in a chunk. Chunks of wide rows get smaller by themselves.")
          .define(
              COPY_RATE,
              ConfigDef.Type.INT,
              500_000,
              // Any slower, and MySQL would end a copy in one piece for not being read.
              ConfigDef.Range.atLeast(5_000),
              Importance.MEDIUM,
              "The most rows that all copies together read in a second.")
          .define(
              REPAIR_INTERVAL,
              ConfigDef.Type.LONG,
              10_000L,
              ConfigDef.Range.atLeast(0),
              Importance.LOW,
              "The least pause between two copies that repair one table.")
          .define(
              BOOLEANS,
              ConfigDef.Type.STRING,
              "",
              PATTERNS,
              Importance.LOW,
              "TINYINT(1) columns to store as boolean.")
          .define(
              ZONED,
              ConfigDef.Type.STRING,
              "",
              PATTERNS,
              Importance.LOW,
              "DATETIME columns to store as timestamptz. Empty means all, if a zone is given.")
          .define(
              ZONE,
              ConfigDef.Type.STRING,
              "",
              Validators.ZONE,
              Importance.LOW,
              "The zone that the timestamptz columns are read in.")
          .define(
              TIMES,
              ConfigDef.Type.STRING,
              "",
              PATTERNS,
              Importance.LOW,
              "TIME columns to store as time.")
          .define(
              TEXTS,
              ConfigDef.Type.STRING,
              "",
              PATTERNS,
              Importance.LOW,
              "Columns to store as text.")
          .define(
              VARIANTS,
              ConfigDef.Type.STRING,
              "",
              PATTERNS,
              Importance.LOW,
              "JSON columns to store as variant, which needs format 3.")
          .define(
              RETRY_TIMEOUT,
              ConfigDef.Type.LONG,
              900_000L,
              ConfigDef.Range.atLeast(0),
              Importance.LOW,
              "How long MySQL or Kafka may keep failing before the task does.")
          .define(
              CACHE_DIRECTORY,
              ConfigDef.Type.STRING,
              "",
              Importance.LOW,
              "Where prepared XA transactions wait. Empty means the JVM's temporary directory.");

  private final Map<String, String> settings;
  private final DebeziumSettings debezium;

  public SourceConfig(Map<String, String> settings) {
    super(DEFINITION, settings, false);
    ConnectSettings.refuseTolerance(settings);
    this.settings = new HashMap<>(settings);
    this.debezium = new DebeziumSettings(settings);
  }

  public static boolean isUnsupported(String name) {
    return UNSUPPORTED.matcher(name).matches();
  }

  /** What is wrong beyond single values, by setting. */
  public Map<String, String> problems() {
    Map<String, String> problems = debezium.problems();
    problems.putAll(syncs().problems());
    originals().keySet().stream()
        .filter(SourceConfig::isUnsupported)
        .forEach(key ->
            problems.put(
                key,
                "It is not supported. Tables and columns are chosen with the include and"
                    + " exclude lists alone"));
    if (!getString(ZONED).isEmpty() && getString(ZONE).isEmpty()) {
      problems.put(ZONE, "It is needed beside " + ZONED + ". Give a zone such as Europe/Paris");
    }
    return problems;
  }

  public SyncRules syncs() {
    return new SyncRules(settings);
  }

  public DebeziumSettings debezium() {
    return debezium;
  }

  public String connectorName() {
    return String.valueOf(originals().getOrDefault("name", topicPrefix()));
  }

  public String topicPrefix() {
    return getString(PREFIX);
  }

  public String heartbeatTopic() {
    return "tidewater-heartbeat." + topicPrefix();
  }

  public String historyTopic() {
    return getString(HISTORY_TOPIC).isEmpty()
        ? "tidewater-history." + topicPrefix()
        : getString(HISTORY_TOPIC);
  }

  /** The settings of the history's {@code producer} or {@code consumer}. */
  public Map<String, Object> historyClient(String kind) {
    Map<String, Object> client =
        new HashMap<>(Map.of("bootstrap.servers", getString(HISTORY_SERVERS)));
    client.putAll(originalsWithPrefix(HISTORY + kind + "."));
    return client;
  }

  public CaptureSettings capture() {
    TypeOptions.Columns zoned =
        getString(ZONED).isEmpty() && !getString(ZONE).isEmpty()
            ? (table, column) -> true
            : columns(ZONED);
    SyncRules syncs = syncs();
    // The binlog asks this of each event of a table that is not captured.
    Map<TableName, Boolean> polled = new ConcurrentHashMap<>();
    return new CaptureSettings(
        table -> debezium.includes(table) && !polled.computeIfAbsent(table, syncs::isPolled),
        new TypeOptions(
            debezium::includes,
            columns(BOOLEANS),
            zoned,
            Validators.zone(getString(ZONE)),
            columns(TIMES),
            columns(TEXTS),
            columns(VARIANTS)),
        recopies(getString(RECOPY)),
        Duration.ofMillis(getLong(REPAIR_INTERVAL)),
        sendsEnvelopes(settings));
  }

  public static boolean sendsEnvelopes(Map<String, String> settings) {
    return ConnectSettings.text(settings, FORMAT).equalsIgnoreCase("debezium");
  }

  /** Empty for the batch format. */
  public Optional<Envelopes.Options> envelopes() {
    return sendsEnvelopes(settings)
        ? Optional.of(
            new Envelopes.Options(
                topicPrefix(),
                ConnectSettings.text(settings, ConnectSettings.CONVERTER)
                    .matches(".*Json(Converter)?"),
                Objects.requireNonNullElse(
                    Ints.tryParse(
                        ConnectSettings.text(settings, "producer.override.max.request.size")),
                    1 << 20)))
        : Optional.empty();
  }

  public boolean stopIfPurged() {
    return getString(PURGED).equalsIgnoreCase("stop");
  }

  public int copyThreads() {
    return getInt(THREADS);
  }

  public int chunkRows() {
    return getInt(CHUNK_ROWS);
  }

  public int copyRate() {
    return getInt(COPY_RATE);
  }

  public Duration retryTimeout() {
    return Duration.ofMillis(getLong(RETRY_TIMEOUT));
  }

  public Path cacheDirectory() {
    return TemporaryFiles.directory(getString(CACHE_DIRECTORY));
  }

  private TypeOptions.Columns columns(String setting) {
    Predicate<String> matcher = DebeziumSettings.matcher(getString(setting));
    return (table, column) -> matcher.test(table + "." + column);
  }

  private static Map<String, Predicate<TableName>> recopies(String list) {
    Map<String, Predicate<TableName>> entries = new TreeMap<>();
    for (String entry : Splitter.on(',').trimResults().omitEmptyStrings().split(list)) {
      Predicate<String> matcher = DebeziumSettings.matcher(entry.replaceFirst("@[^@]*$", ""));
      entries.put(entry, table -> matcher.test(table.toString()));
    }
    return entries;
  }
}
