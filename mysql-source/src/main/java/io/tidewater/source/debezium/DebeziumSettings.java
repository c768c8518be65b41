package io.tidewater.source.debezium;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import io.debezium.config.Configuration;
import io.debezium.config.Field;
import io.debezium.connector.mysql.MySqlConnectorConfig;
import io.debezium.connector.mysql.jdbc.MySqlConnectionConfiguration;
import io.debezium.function.Predicates;
import io.debezium.relational.TableId;
import io.debezium.relational.history.MemorySchemaHistory;
import io.tidewater.format.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The settings that Debezium interprets: how to connect, and which tables and columns to take. */
public final class DebeziumSettings {
  private static final Pattern PASSED_ON =
      Pattern.compile(
          "(database|driver|table|column|connect)\\..*|topic\\.prefix|binlog\\.net\\..*");
  private static final String SILENCE = "driver.socketTimeout";
  private static final Map<String, String> DEFAULTS =
      Map.of(SILENCE, "30000", "binlog.net.write.timeout", "3600");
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
          MySqlConnectorConfig.SSL_MODE,
          MySqlConnectorConfig.SERVER_ID,
          MySqlConnectorConfig.DATABASE_INCLUDE_LIST,
          MySqlConnectorConfig.DATABASE_EXCLUDE_LIST,
          MySqlConnectorConfig.TABLE_INCLUDE_LIST,
          MySqlConnectorConfig.TABLE_EXCLUDE_LIST,
          MySqlConnectorConfig.COLUMN_INCLUDE_LIST,
          MySqlConnectorConfig.COLUMN_EXCLUDE_LIST);

  private final Configuration configuration;
  private final Supplier<MySqlConnectorConfig> connector;

  public DebeziumSettings(Map<String, String> settings) {
    Map<String, String> passed = new HashMap<>(DEFAULTS);
    // Random, because MySQL disconnects one replica when another comes with its id.
    passed.put(
        "database.server.id",
        Integer.toString(ThreadLocalRandom.current().nextInt(1 << 30, Integer.MAX_VALUE)));
    settings.forEach(
        (key, value) -> {
          if (PASSED_ON.matcher(key).matches()
              && value != null
              && (key.endsWith("password") || !value.isBlank())) {
            passed.put(
                key,
                key.endsWith("password")
                    ? value
                    : key.endsWith(".list") ? tidy(value) : value.strip());
          }
        });
    passed.putAll(FIXED);
    this.configuration = Configuration.from(passed);
    this.connector = Suppliers.memoize(() -> new MySqlConnectorConfig(configuration));
  }

  /**
   * Matches whole names, in any case, against a list of regular expressions with commas between.
   */
  public static Predicate<String> matcher(String list) {
    return list.isBlank() ? name -> false : Predicates.includes(tidy(list));
  }

  /** By setting, what Debezium finds wrong. */
  public Map<String, String> problems() {
    Map<String, String> problems = new TreeMap<>();
    for (Field field : CHECKED) {
      field.validate(
          configuration, (checked, value, problem) -> problems.put(checked.name(), problem));
    }
    return problems;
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
    return new MySqlConnectionConfiguration(configuration);
  }

  MySqlConnectorConfig connector() {
    return connector.get();
  }

  private static String tidy(String list) {
    return String.join(",", Splitter.on(',').trimResults().omitEmptyStrings().split(list));
  }
}
