package io.tidewater.sink.tables;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import io.tidewater.checks.ConnectSettings;
import io.tidewater.checks.Scopes;
import io.tidewater.checks.Validators;
import io.tidewater.format.TableName;
import io.tidewater.sink.layout.Form;
import io.tidewater.sink.layout.NameCase;
import io.tidewater.sink.layout.WriteMode;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigException;

/**
 * The {@code iceberg.tables.*} settings, and the {@code iceberg.table.<database>.<table>.*} that go
 * over them.
 */
public final class TableRules {
  public static final String NAME_CASE = "iceberg.names.case";
  public static final String ALL = "iceberg.tables.";

  private static final String NAMED = "iceberg.table.";

  private static final String NAME = "name";
  private static final String MODE = "write-mode";
  private static final String PARTITION_BY = "partition-by";
  private static final String SORT_BY = "sort-by";
  private static final String RENAMES = "rename-columns";
  private static final String KEY_HASH = "key-hash-column";
  private static final String ID_COLUMNS = "id-columns";
  private static final String VARIANTS = "json-as-variant";
  private static final String UPKEEP = "upkeep";
  private static final String SNAPSHOTS = "keep-snapshots";
  private static final String CREATE_PROPERTIES = "auto-create-props.";
  private static final String PROPERTIES = "props.";
  // By the last part of a setting's name, what Apache's sink calls it.
  private static final Map<String, String> APACHE_NAMES =
      Map.of(
          NAME,
          "iceberg.tables",
          PARTITION_BY,
          ALL + "default-" + PARTITION_BY,
          ID_COLUMNS,
          ALL + "default-" + ID_COLUMNS);
  private static final int DEFAULT_SNAPSHOTS = 500;
  private static final ConfigDef.Validator TEMPLATE =
      Validators.parses(
          NameTemplate::parse, "one name with its namespace, such as lake.{database}_{table}");
  private static final ConfigDef.Validator TERMS =
      Validators.parses(
          text -> Terms.parse("", text, false),
          "columns with commas between, each bare or as in day(placed), bucket(id, 16) or"
              + " truncate(code, 2)");

  private final Map<String, String> settings;
  private final Scopes scopes;
  private final boolean horizon;

  public TableRules(Map<String, String> given, boolean horizon) {
    this.settings = new HashMap<>(given);
    APACHE_NAMES.forEach(
        (ours, apaches) -> settings.putIfAbsent(ALL + ours, ConnectSettings.text(given, apaches)));
    this.scopes = new Scopes(settings, ALL, NAMED);
    this.horizon = horizon;
  }

  public static ConfigDef define(ConfigDef definition) {
    return definition
        .define(
            NAME_CASE,
            ConfigDef.Type.STRING,
            "keep",
            ConfigDef.CaseInsensitiveValidString.in("keep", "upper"),
            Importance.HIGH,
            "With upper in place of keep, namespaces, tables and columns get upper-case names,"
                + " which Snowflake SQL needs no quotes for.")
        .define(
            ALL + NAME,
            ConfigDef.Type.STRING,
            NameTemplate.DEFAULT,
            TEMPLATE,
            Importance.MEDIUM,
            "The Iceberg table's namespace and name.")
        .define(
            ALL + MODE,
            ConfigDef.Type.STRING,
            "mirror",
            Validators.parses(WriteMode::parse, "mirror, soft-delete, history or append"),
            Importance.HIGH,
            "What a table keeps: mirror, soft-delete, history or append.")
        .define(
            ALL + PARTITION_BY,
            ConfigDef.Type.STRING,
            "",
            TERMS,
            Importance.MEDIUM,
            "The partition spec, such as day(placed), or none. Empty leaves it as it is.")
        .define(
            ALL + SORT_BY,
            ConfigDef.Type.STRING,
            "",
            TERMS,
            Importance.LOW,
            "The order of compacted files, such as customer, placed desc, or none. Empty leaves it"
                + " as it is.")
        .define(
            ALL + RENAMES,
            ConfigDef.Type.STRING,
            "",
            Validators.parses(
                TableRules::renames, "pairs such as mysql_name:iceberg_name with commas between"),
            Importance.LOW,
            "Other names for columns, each as its name in MySQL, a colon and its name in Iceberg,"
                + " with commas between.")
        .define(
            ALL + KEY_HASH,
            ConfigDef.Type.STRING,
            "",
            Importance.LOW,
            "The name of a column to add with a hash of each row's key.")
        .define(
            ALL + ID_COLUMNS,
            ConfigDef.Type.STRING,
            "",
            Importance.LOW,
            "For a stock connector's topic: the key's columns, in place of those of the record's"
                + " key.")
        .define(
            ALL + VARIANTS,
            ConfigDef.Type.BOOLEAN,
            false,
            Importance.LOW,
            "For a stock connector's topic: store JSON as variant, which needs format 3.")
        .define(
            ALL + UPKEEP,
            ConfigDef.Type.STRING,
            "auto",
            Validators.matches("(?i)auto|on|off|true|false", "auto, on or off"),
            Importance.MEDIUM,
            "Whether the sink compacts files and expires snapshots: on, off, or auto for on except"
                + " with Horizon.")
        .define(
            ALL + SNAPSHOTS,
            ConfigDef.Type.INT,
            DEFAULT_SNAPSHOTS,
            ConfigDef.Range.atLeast(10),
            Importance.LOW,
            "How many of the newest snapshots upkeep leaves.")
        .define(
            ALL + CREATE_PROPERTIES + TableProperties.FORMAT_VERSION,
            ConfigDef.Type.INT,
            2,
            ConfigDef.Range.between(2, 3),
            Importance.MEDIUM,
            "The format of new tables: 2 has position deletes, 3 has deletion vectors.");
  }

  /** Whether a key has a table's or a property's name in it, or is Apache's for one of ours. */
  public static boolean isOpenName(String key) {
    return key.startsWith(NAMED)
        || key.startsWith(ALL + CREATE_PROPERTIES)
        || key.startsWith(ALL + PROPERTIES)
        || APACHE_NAMES.containsValue(key);
  }

  /** By setting, what is wrong beyond the single values for all tables. */
  public Map<String, String> problems() {
    Map<String, String> problems =
        scopes.problems(
            define(new ConfigDef()),
            rest -> rest.matches("(?s).+\\..+\\.(auto-create-)?props\\..+"));
    // Apache's names are checked as ours are.
    Map.of(NAME, TEMPLATE, PARTITION_BY, TERMS)
        .forEach((ours, validator) -> {
          String key = requireNonNull(APACHE_NAMES.get(ours));
          try {
            validator.ensureValid(key, ConnectSettings.text(settings, key));
          } catch (ConfigException e) {
            problems.put(key, String.valueOf(e.getMessage()));
          }
        });
    settings.keySet().stream()
        .filter(key -> key.matches("iceberg\\.table.*\\.props\\.(format-version|tidewater\\..*)"))
        .forEach(key ->
            problems.put(
                key,
                key
                    + " cannot be set. The format of new tables is "
                    + ALL
                    + CREATE_PROPERTIES
                    + "format-version"));
    Map<String, String> owners = new HashMap<>();
    scopes
        .named(NAME)
        .forEach((table, alias) -> {
          String other = alias.contains("{") ? null : owners.put(names().of(alias), table);
          if (other != null) {
            problems.put(
                NAMED + table + "." + NAME,
                "The tables %s and %s would both become %s. Give each its own name"
                    .formatted(other, table, alias));
          }
        });
    return problems;
  }

  /** The settings for named tables that name none of these, in MySQL or in Iceberg. */
  public List<String> strays(List<TableName> tables) {
    return scopes.strays(
        tables.stream().flatMap(table -> Stream.of(table, identifier(table))).toList());
  }

  public TableIdentifier identifier(TableName table) {
    return NameTemplate.parse(scopes.get(table, NAME)).fill(table, names());
  }

  public TableSettings of(TableName table) {
    String upkeep = get(table, UPKEEP);
    boolean on = upkeep.matches("(?i)on|true") || (!horizon && !upkeep.matches("(?i)off|false"));
    String snapshots = get(table, SNAPSHOTS);
    return new TableSettings(
        new Form(
            names(),
            WriteMode.parse(get(table, MODE)),
            renames(get(table, RENAMES)),
            get(table, KEY_HASH)),
        terms(table, PARTITION_BY),
        terms(table, SORT_BY),
        scopes.withPrefix(table, CREATE_PROPERTIES),
        scopes.withPrefix(table, PROPERTIES),
        new TableSettings.Upkeep(
            on,
            on && !horizon,
            snapshots.isEmpty() ? DEFAULT_SNAPSHOTS : Integer.parseInt(snapshots)),
        Splitter.on(',').trimResults().omitEmptyStrings().splitToList(get(table, ID_COLUMNS)),
        Boolean.parseBoolean(get(table, VARIANTS)));
  }

  private NameCase names() {
    return ConnectSettings.text(settings, NAME_CASE).equalsIgnoreCase("upper")
        ? NameCase.UPPER
        : NameCase.KEEP;
  }

  /** Apache's sink names a table as Iceberg does, so that works too. */
  private Optional<String> own(TableName table, String setting) {
    return scopes.own(table, setting).or(() -> scopes.own(identifier(table), setting));
  }

  private String get(TableName table, String setting) {
    return own(table, setting).orElseGet(() -> scopes.get(table, setting));
  }

  private Terms terms(TableName table, String setting) {
    boolean own = own(table, setting).isPresent();
    return Terms.parse((own ? NAMED + table + "." : ALL) + setting, get(table, setting), own);
  }

  private static Map<String, String> renames(String text) {
    Map<String, String> renames = new TreeMap<>();
    for (String pair : Splitter.on(',').trimResults().omitEmptyStrings().split(text)) {
      List<String> names = Splitter.onPattern("[:=]").trimResults().splitToList(pair);
      checkArgument(
          names.size() == 2
              && !names.contains("")
              && renames.put(names.get(0).toLowerCase(Locale.ROOT), names.get(1)) == null);
    }
    return renames;
  }
}
