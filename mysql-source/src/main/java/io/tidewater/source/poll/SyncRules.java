package io.tidewater.source.poll;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.tidewater.checks.ConnectSettings;
import io.tidewater.checks.Scopes;
import io.tidewater.checks.Validators;
import io.tidewater.format.MergeMode;
import io.tidewater.format.TableName;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/**
 * The {@code sync.*} settings, and the {@code sync.table.<database>.<table>.*} that go over them.
 */
public final class SyncRules {
  public static final String MODE = "sync.mode";
  public static final String NAMED = "sync.table.";

  /** The cure for a server or a user that cannot give a binlog. */
  public static final String WITHOUT_BINLOG =
      "To sync with SELECT alone, set sync.mode to full-refresh or cursor";

  private static final String ALL = "sync.";
  private static final String SCHEMA_REFRESH = "schema.refresh.interval.ms";
  private static final String KIND = "mode";
  private static final String INTERVAL = "interval.ms";
  private static final String CRON = "cron";
  private static final String ZONE = "cron.zone";
  private static final String LOOKBACK = "cursor.lookback.ms";
  private static final String RECONCILE = "cursor.reconcile.ms";
  private static final String WRITES = "writes";
  private static final ConfigDef DEFINITION = define(new ConfigDef());

  private final Map<String, String> settings;
  private final Scopes scopes;

  public SyncRules(Map<String, String> settings) {
    this.settings = settings;
    this.scopes = new Scopes(settings, ALL, NAMED);
  }

  public static ConfigDef define(ConfigDef definition) {
    return definition
        .define(
            MODE,
            ConfigDef.Type.STRING,
            "binlog",
            Validators.matches(
                "(?i)binlog|full[-_ ]?refresh|cursor", "binlog, full-refresh or cursor"),
            Importance.HIGH,
            "How changes are found: binlog, or by polling with full-refresh or cursor.")
        .define(
            ALL + INTERVAL,
            ConfigDef.Type.LONG,
            3_600_000L,
            ConfigDef.Range.atLeast(100),
            Importance.MEDIUM,
            "The time from the start of one run to the start of the next.")
        .define(
            ALL + CRON,
            ConfigDef.Type.STRING,
            "",
            Validators.parses(
                text -> schedule(text, ZoneOffset.UTC, Duration.ZERO),
                "a cron expression such as 30 2 * * *"),
            Importance.MEDIUM,
            "In place of the interval: when runs start, as in crontab.")
        .define(
            ALL + ZONE,
            ConfigDef.Type.STRING,
            "UTC",
            Validators.ZONE,
            Importance.LOW,
            "The zone of those times.")
        .define(
            ALL + Sync.CURSOR,
            ConfigDef.Type.STRING,
            "",
            Importance.MEDIUM,
            "The date, timestamp or rising id that a cursor follows.")
        .define(
            ALL + LOOKBACK,
            ConfigDef.Type.LONG,
            300_000L,
            ConfigDef.Range.atLeast(0),
            Importance.MEDIUM,
            "How long after a row got its cursor value its transaction may commit.")
        .define(
            ALL + RECONCILE,
            ConfigDef.Type.LONG,
            86_400_000L,
            ConfigDef.Range.atLeast(0),
            Importance.MEDIUM,
            "How often a cursor's run reads all rows, to find deletes and NULL cursors. Zero means"
                + " never.")
        .define(
            ALL + WRITES,
            ConfigDef.Type.STRING,
            "upsert",
            ConfigDef.CaseInsensitiveValidString.in("insert", "update", "upsert"),
            Importance.LOW,
            "What polled rows may do: insert, update or upsert. Only upsert also deletes.")
        .define(
            ALL + Sync.MATCH,
            ConfigDef.Type.STRING,
            "",
            Importance.LOW,
            "The columns that polled rows are matched on. Empty means the table's key.")
        .define(
            SCHEMA_REFRESH,
            ConfigDef.Type.LONG,
            600_000L,
            ConfigDef.Range.atLeast(100),
            Importance.LOW,
            "How often polling looks for new tables and columns.");
  }

  /** By setting, what is wrong with those of named syncs. */
  public Map<String, String> problems() {
    Map<String, String> problems =
        scopes.problems(
            define(new ConfigDef())
                .define(
                    ALL + Sync.QUERY,
                    ConfigDef.Type.STRING,
                    null,
                    new ConfigDef.NonEmptyString(),
                    Importance.LOW,
                    ""),
            rest -> false);
    for (TableName query : queries()) {
      if (scopes.own(query, KIND).filter(SyncRules::isBinlog).isPresent()) {
        problems.put(
            NAMED + query + "." + KIND, "A query has no binlog. Set it to full-refresh or cursor");
      }
    }
    return problems;
  }

  public boolean needsBinlog() {
    return modes().anyMatch(SyncRules::isBinlog);
  }

  boolean pollsAny() {
    return !modes().allMatch(SyncRules::isBinlog) || !queries().isEmpty();
  }

  public boolean isPolled(TableName table) {
    return !isBinlog(scopes.get(table, KIND)) || scopes.own(table, Sync.QUERY).isPresent();
  }

  /** The names that queries were given. */
  public List<TableName> queries() {
    return scopes.named(Sync.QUERY).keySet().stream()
        .map(name -> Splitter.on('.').limit(2).splitToList(name))
        .filter(parts -> parts.size() == 2)
        .map(parts -> new TableName(parts.get(0), parts.get(1)))
        .toList();
  }

  /** The settings of named tables that name none of these. */
  public List<String> strays(List<TableName> tables) {
    return scopes.strays(tables);
  }

  /** All that is polled now. A query takes the place of a table of its name. */
  public List<Sync> list(PollQueries polls, Predicate<TableName> included) {
    return !pollsAny()
        ? List.of()
        : Stream.concat(
                queries().stream(),
                polls.tablesAndViews().stream()
                    .filter(included)
                    .filter(table -> isPolled(table) && scopes.own(table, Sync.QUERY).isEmpty()))
            .map(this::of)
            .toList();
  }

  public Sync of(TableName table) {
    // A table's own interval goes over a cron expression for all.
    String cron =
        scopes
            .own(table, CRON)
            .orElse(scopes.own(table, INTERVAL).isPresent() ? "" : get(table, CRON));
    return new Sync(
        table,
        CharMatcher.whitespace()
            .or(CharMatcher.is(';'))
            .trimTrailingFrom(scopes.own(table, Sync.QUERY).orElse("")),
        schedule(cron, Validators.zone(get(table, ZONE)), millis(table, INTERVAL)),
        get(table, KIND).equalsIgnoreCase("cursor"),
        CharMatcher.is('`').trimFrom(get(table, Sync.CURSOR)),
        millis(table, LOOKBACK),
        millis(table, RECONCILE),
        MergeMode.valueOf(get(table, WRITES).toUpperCase(Locale.ROOT)),
        Splitter.on(',')
            .trimResults(CharMatcher.whitespace().or(CharMatcher.is('`')))
            .omitEmptyStrings()
            .splitToList(get(table, Sync.MATCH)),
        last -> scopes.own(table, last).map(unused -> NAMED + table + "." + last));
  }

  Duration schemaRefresh() {
    return Duration.ofMillis(
        Long.parseLong(orDefault(ConnectSettings.text(settings, SCHEMA_REFRESH), SCHEMA_REFRESH)));
  }

  private Stream<String> modes() {
    return Stream.concat(
        Stream.of(ConnectSettings.text(settings, MODE)), scopes.named(KIND).values().stream());
  }

  private String get(TableName table, String last) {
    return orDefault(scopes.get(table, last), ALL + last);
  }

  private Duration millis(TableName table, String last) {
    return Duration.ofMillis(Long.parseLong(get(table, last)));
  }

  private static String orDefault(String value, String setting) {
    return value.isEmpty() ? String.valueOf(DEFINITION.defaultValues().get(setting)) : value;
  }

  private static boolean isBinlog(String mode) {
    return mode.matches("(?i)(binlog)?");
  }

  private static Schedule schedule(String cron, ZoneId zone, Duration interval) {
    return cron.isEmpty() ? Schedule.every(interval) : Schedule.cron(cron, zone);
  }
}
