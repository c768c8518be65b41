package io.tidewater.source.debezium;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.mysql.cj.conf.PropertyKey;
import io.debezium.config.Configuration;
import io.debezium.config.Field;
import io.debezium.connector.mysql.MySqlConnectorConfig;
import io.debezium.connector.mysql.jdbc.MySqlConnectionConfiguration;
import io.debezium.function.Predicates;
import io.debezium.jdbc.JdbcConfiguration;
import io.debezium.jdbc.JdbcConnection.ConnectionFactory;
import io.debezium.relational.TableId;
import io.debezium.relational.history.MemorySchemaHistory;
import io.debezium.util.Strings;
import io.tidewater.checks.Validators;
import io.tidewater.format.TableName;
import io.tidewater.source.tls.DriverTrust;
import io.tidewater.source.tls.TlsSettings;
import io.tidewater.source.tunnel.DriverSockets;
import io.tidewater.source.tunnel.SshSettings;
import io.tidewater.source.tunnel.Tunnel;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** The settings that Debezium interprets: how to connect, and which tables and columns to take. */
public final class DebeziumSettings {
  public static final String HOSTNAME = "database.hostname";
  public static final String PORT = "database.port";
  public static final String USER = "database.user";
  public static final String PASSWORD = "database.password";
  public static final String TABLES = "table.include.list";
  public static final String DATABASES = "database.include.list";
  public static final ConfigDef.Validator PATTERNS =
      Validators.parses(
          DebeziumSettings::matcher, "regular expressions with commas between, such as shop\\..*");

  private static final String SERVER_ID = "database.server.id";
  private static final Pattern DRIVER_PROPERTY = Pattern.compile("(?:database|driver)\\.(.+)");
  private static final Pattern PASSED_ON =
      Pattern.compile(
          "(database|driver|table|column|connect)\\..*|topic\\.prefix|binlog\\.net\\..*");
  private static final String SILENCE = "driver.socketTimeout";
  private static final String DEFAULT_SILENCE = "30000";
  private static final Map<String, String> DEFAULTS =
      Map.of(SILENCE, DEFAULT_SILENCE, "binlog.net.write.timeout", "3600");
  private static final Map<String, String> FIXED =
      Map.of(
          // A lost connection must restart from the offset, and not from where the client was.
          "connect.keep.alive", "false",
          "schema.history.internal", MemorySchemaHistory.class.getName(),
          // Copies read the binary protocol, in which a FLOAT has all its bits.
          "driver.useServerPrepStmts", "true",
          "driver.emulateUnsupportedPstmts", "false",
          "driver.useCursorFetch", "false",
          "driver.tinyInt1isBit", "false",
          "driver.maxRows", "-1",
          "driver.connectionTimeZone", "UTC");
  private static final Field.Set CHECKED =
      Field.setOf(
          MySqlConnectorConfig.SERVER_ID,
          MySqlConnectorConfig.DATABASE_INCLUDE_LIST,
          MySqlConnectorConfig.DATABASE_EXCLUDE_LIST,
          MySqlConnectorConfig.TABLE_INCLUDE_LIST,
          MySqlConnectorConfig.TABLE_EXCLUDE_LIST,
          MySqlConnectorConfig.COLUMN_INCLUDE_LIST,
          MySqlConnectorConfig.COLUMN_EXCLUDE_LIST);

  private final Configuration configuration;
  private final Supplier<MySqlConnectorConfig> connector;
  private final TlsSettings tls;
  private final SshSettings ssh;
  private final Supplier<Tunnel> tunnel;

  public DebeziumSettings(Map<String, String> settings) {
    Map<String, String> passed = new HashMap<>(DEFAULTS);
    // Random, because MySQL disconnects one replica when another comes with its id.
    passed.put(
        SERVER_ID,
        Integer.toString(ThreadLocalRandom.current().nextInt(1 << 30, Integer.MAX_VALUE)));
    settings.forEach((key, value) -> {
      if (PASSED_ON.matcher(key).matches()
          && value != null
          && (key.endsWith("password") || !value.isBlank())) {
        passed.put(
            key,
            key.endsWith("password") ? value : key.endsWith(".list") ? tidy(value) : value.strip());
      }
    });
    passed.putAll(FIXED);
    this.configuration = Configuration.from(passed);
    this.connector = Suppliers.memoize(() -> new MySqlConnectorConfig(configuration));
    this.tls = new TlsSettings(settings);
    this.ssh = new SshSettings(settings);
    this.tunnel = Suppliers.memoize(() -> new Tunnel(ssh, bareHost(), port()));
  }

  public static ConfigDef define(ConfigDef definition) {
    definition
        .define(
            HOSTNAME,
            ConfigDef.Type.STRING,
            ConfigDef.NO_DEFAULT_VALUE,
            Validators.HOST,
            Importance.HIGH,
            "MySQL's host. With a tunnel, as the SSH server knows it.")
        .define(
            PORT,
            ConfigDef.Type.INT,
            3306,
            ConfigDef.Range.between(1, 65_535),
            Importance.HIGH,
            "MySQL's port.")
        .define(
            USER,
            ConfigDef.Type.STRING,
            ConfigDef.NO_DEFAULT_VALUE,
            Importance.HIGH,
            "A user with SELECT, and for the binlog REPLICATION SLAVE and REPLICATION CLIENT.")
        .define(PASSWORD, ConfigDef.Type.PASSWORD, "", Importance.HIGH, "That user's password.")
        .define(
            TABLES,
            ConfigDef.Type.STRING,
            "",
            PATTERNS,
            Importance.HIGH,
            "The tables to replicate, as database.table. Empty means all but MySQL's own.");
    list(definition, "table.exclude.list", "In place of that: the tables to leave out.");
    list(definition, DATABASES, "The databases to take tables from. Empty means all.");
    list(definition, "database.exclude.list", "In place of that: the databases to leave out.");
    list(
        definition,
        "column.include.list",
        "The columns to replicate, as database.table.column. Empty means all. The others never"
            + " reach Kafka.");
    list(
        definition,
        "column.exclude.list",
        "In place of that: the columns to leave out. Leaving out a key column stops the source.");
    return SshSettings.define(TlsSettings.define(definition))
        .define(
            SERVER_ID,
            ConfigDef.Type.STRING,
            "",
            Importance.LOW,
            "The id that the source has as a replica. Empty means a random one.")
        .define(
            SILENCE,
            ConfigDef.Type.STRING,
            DEFAULT_SILENCE,
            Validators.matches("\\+?\\d{0,9}", "a number of milliseconds"),
            Importance.LOW,
            "How many milliseconds a connection may be silent before it counts as lost. Zero means"
                + " for ever.");
  }

  private static void list(ConfigDef definition, String name, String doc) {
    definition.define(name, ConfigDef.Type.STRING, "", PATTERNS, Importance.MEDIUM, doc);
  }

  /** Whether a setting reaches Debezium or the JDBC driver, and has a meaning there. */
  public static boolean isPassedOn(String name) {
    Matcher property = DRIVER_PROPERTY.matcher(name);
    PropertyKey key = property.matches() ? PropertyKey.fromValue(property.group(1)) : null;
    // Debezium overwrites the driver's TLS mode.
    return key == null
        ? PASSED_ON.matcher(name).matches() && isKnown(name)
        : key != PropertyKey.sslMode;
  }

  /** Whether Debezium's connector or the JDBC driver has a setting of that name. */
  public static boolean isKnown(String name) {
    Matcher property = DRIVER_PROPERTY.matcher(name);
    return MySqlConnectorConfig.ALL_FIELDS.fieldWithName(name) != null
        || (property.matches() && PropertyKey.fromValue(property.group(1)) != null);
  }

  /** Settings with which no connection waits longer than this for the server. */
  public static Map<String, String> timeouts(Duration limit) {
    String millis = Long.toString(limit.toMillis());
    return Map.of(SILENCE, millis, "database.connect.timeout.ms", millis);
  }

  /** The regular expressions of a list. */
  public static List<Pattern> patterns(String list) {
    return list.isBlank() ? List.of() : Strings.listOfRegex(tidy(list), Pattern.CASE_INSENSITIVE);
  }

  /**
   * Matches whole names, in any case, against a list of regular expressions with commas between.
   */
  public static Predicate<String> matcher(String list) {
    return list.isBlank() ? name -> false : Predicates.includes(tidy(list));
  }

  /** By setting, what is wrong beyond single values. */
  public Map<String, String> problems() {
    Map<String, String> problems = new TreeMap<>();
    for (Field field : CHECKED) {
      field.validate(
          configuration, (checked, value, problem) -> problems.put(checked.name(), problem));
    }
    for (String key : configuration.keys()) {
      if (isIgnoredProtection(key + "=" + configuration.getString(key))) {
        problems.put(
            key,
            "It has no effect, so connections would be less protected than it asks. Use "
                + TlsSettings.MODE);
      }
    }
    problems.putAll(tls.problems());
    problems.putAll(ssh.problems());
    return problems;
  }

  /** Whether a setting of the JDBC driver asks for more than the TLS mode, which overrides it. */
  private boolean isIgnoredProtection(String setting) {
    String driver = "(?i)(database|driver)\\.";
    return (setting.matches(driver + "(sslMode=verify.*|verifyServerCertificate=true)")
            && !tls.mode().verifies())
        || (setting.matches(driver + "(sslMode=required|requireSSL=true)")
            && tls.mode().toString().matches("(?i)disabled|preferred"));
  }

  public TlsSettings tls() {
    return tls;
  }

  public boolean includes(TableName table) {
    return connector
        .get()
        .getTableFilters()
        .dataCollectionFilter()
        .isIncluded(new TableId(table.database(), null, table.table()));
  }

  public boolean includes(TableName table, String column) {
    return connector.get().getColumnFilter().matches(table.database(), null, table.table(), column);
  }

  public Connection connect() throws SQLException {
    MySqlConnectionConfiguration connection = connection();
    return connection.factory().connect(connection.config());
  }

  /** The user, host and port. */
  public String address() {
    MySqlConnectionConfiguration connection = connection();
    return connection.username()
        + "@"
        + connection.hostname()
        + ":"
        + connection.config().getPort();
  }

  /** How long any connection may be silent before it counts as lost. Zero means for ever. */
  int silenceMillis() {
    return configuration.getInteger(SILENCE);
  }

  MySqlConnectionConfiguration connection() {
    return new MySqlConnectionConfiguration(configuration) {
      @Override
      public ConnectionFactory factory() {
        ConnectionFactory driver = super.factory();
        return config -> open(driver, config);
      }
    };
  }

  private Connection open(ConnectionFactory driver, JdbcConfiguration config) throws SQLException {
    try (DriverTrust trust = tls.forDriver();
        DriverSockets.Route route = DriverSockets.through(ssh.isUsed() ? tunnel.get() : null)) {
      Configuration.Builder properties = config.edit();
      trust.properties().forEach(properties::with);
      route.properties().forEach(properties::with);
      return driver.connect(JdbcConfiguration.adapt(properties.build()));
    } catch (IOException e) {
      throw new SQLException(e.getMessage(), "08001", e);
    }
  }

  /** A socket that is yet to be connected to the server. */
  Socket socket() throws SocketException {
    return ssh.isUsed() ? tunnel.get().socket() : new Socket();
  }

  /** Without the brackets of an IPv6 address. */
  String bareHost() {
    return configuration.getString(HOSTNAME).replaceAll("[\\[\\]]", "");
  }

  int port() {
    return configuration.getInteger(MySqlConnectorConfig.PORT);
  }

  MySqlConnectorConfig connector() {
    return connector.get();
  }

  private static String tidy(String list) {
    return String.join(",", Splitter.on(',').trimResults().omitEmptyStrings().split(list));
  }
}
