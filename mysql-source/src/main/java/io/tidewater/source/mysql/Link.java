package io.tidewater.source.mysql;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.source.binlog.Coordinates;
import io.tidewater.source.poll.SyncRules;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection, with a session that reads values the same whatever the server's defaults. */
final class Link implements AutoCloseable {
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(Link.class);
  private static final int UNKNOWN_VARIABLE = 1193;
  private static final int GOODBYE_MILLIS = 500;

  private final Connection connection;
  private final String statusQuery;
  private final Watchdog watchdog;
  private final long id;
  private Instant lastUsed = Instant.now();

  Link(Connection connection, Watchdog watchdog) throws SQLException {
    this.connection = connection;
    this.watchdog = watchdog;
    try {
      var server = connection.getMetaData();
      boolean renamed =
          server.getDatabaseMajorVersion() > 8 || server.getDatabaseMinorVersion() >= 2;
      this.statusQuery = renamed ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS";
      if (server.getDatabaseMajorVersion() < 8
          || server.getDatabaseProductVersion().contains("MariaDB")) {
        throw new ReplicationException(
            "from version " + server.getDatabaseProductVersion(),
            "it is not MySQL 8.0 or later",
            "Use a server that is");
      }
      prepareSession();
      this.id = Long.parseLong(value("SELECT CONNECTION_ID()"));
    } catch (SQLException | RuntimeException e) {
      close();
      throw e;
    }
  }

  static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  static String quote(TableName table) {
    return quote(table.database()) + "." + quote(table.table());
  }

  long id() {
    return id;
  }

  void execute(String sql) throws SQLException {
    try (var statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }

  <T> List<T> list(String sql, RowReader<T> reader, String... arguments) throws SQLException {
    // Not every statement can be prepared, but all that have arguments can.
    try (var statement =
        arguments.length == 0 ? connection.createStatement() : connection.prepareStatement(sql)) {
      ResultSet rows;
      if (statement instanceof PreparedStatement prepared) {
        for (int i = 0; i < arguments.length; i++) {
          prepared.setString(i + 1, arguments[i]);
        }
        rows = prepared.executeQuery();
      } else {
        statement.setEscapeProcessing(false);
        rows = statement.executeQuery(sql);
      }
      List<T> results = new ArrayList<>();
      while (rows.next()) {
        results.add(reader.read(rows));
      }
      return results;
    }
  }

  /** Empty if the user lacks a privilege for it. */
  <T> Optional<List<T>> listIfAllowed(String sql, RowReader<T> reader) throws SQLException {
    try {
      return Optional.of(list(sql, reader));
    } catch (SQLException e) {
      if (Links.isDenial(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  String value(String sql, String... arguments) throws SQLException {
    return list(sql, row -> Strings.nullToEmpty(row.getString(1)), arguments).get(0);
  }

  /** Runs a query that may rightly be silent for longer than the socket's timeout. */
  <T> List<T> scan(String sql, RowReader<T> reader) throws SQLException {
    return patiently(link -> list(sql, reader));
  }

  /** The same for any work. */
  <T> T patiently(Links.Work<T> work) throws SQLException {
    int timeout = connection.getNetworkTimeout();
    if (timeout == 0) {
      return work.with(this);
    }
    connection.setNetworkTimeout(Runnable::run, 0);
    Future<?> watch = watchdog.watch(this, Duration.ofMillis(timeout));
    try {
      return work.with(this);
    } finally {
      watch.cancel(false);
      if (!connection.isClosed()) {
        connection.setNetworkTimeout(Runnable::run, timeout);
      }
    }
  }

  /** Rows in the binary protocol, fetched as they are read. Their statement closes with them. */
  ResultSet stream(String sql) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    statement.setFetchSize(Integer.MIN_VALUE);
    statement.closeOnCompletion();
    return statement.executeQuery();
  }

  /** The end of the binlog, and the databases that it leaves out. */
  record Status(long head, String only, String never) {
    boolean logs(String database) {
      return only.isEmpty()
          ? !Splitter.on(',').splitToList(never).contains(database)
          : Splitter.on(',').splitToList(only).contains(database);
    }
  }

  String statusQuery() {
    return statusQuery;
  }

  Status status() throws SQLException {
    return list(
            statusQuery,
            row ->
                new Status(
                    Coordinates.of(row.getString(1), row.getLong(2)),
                    row.getString(3),
                    row.getString(4)))
        .stream()
        .findFirst()
        .orElseThrow(() ->
            new ReplicationException(
                "from this server",
                "it writes no binlog",
                "Start it with log_bin on. " + SyncRules.WITHOUT_BINLOG));
  }

  /** Whether it is fit to be used again. The server closes connections that stay idle. */
  boolean revive() throws SQLException {
    boolean recent = Instant.now().isBefore(lastUsed.plusSeconds(10));
    lastUsed = Instant.now();
    return !connection.isClosed() && (recent || connection.isValid(5));
  }

  /** Drops the connection without reading what the server is still sending. */
  @Override
  public void close() {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      LOG.debug("Cannot close a connection", e);
    }
  }

  /** Says goodbye, so that the server does not count an aborted connection. */
  void closeIdle() {
    try {
      // Closing TLS waits for the other side, which for a connection that hangs is the whole
      // timeout.
      connection.setNetworkTimeout(Runnable::run, GOODBYE_MILLIS);
      connection.close();
    } catch (SQLException e) {
      close();
    }
  }

  private void prepareSession() throws SQLException {
    // The server ends a session whose connection hangs only by the two network timeouts, and until
    // then it keeps that session's locks.
    execute(
        """
        SET NAMES utf8mb4, time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES', autocommit = 1,
          transaction_isolation = 'READ-COMMITTED', sql_select_limit = 18446744073709551615,
          sql_big_selects = 1, max_execution_time = 0, net_write_timeout = 120, wait_timeout = 120,
          lock_wait_timeout = 2, innodb_lock_wait_timeout = 2
        """);
    try {
      execute("SET show_gipk_in_create_table_and_information_schema = ON");
    } catch (SQLException e) {
      if (e.getErrorCode() != UNKNOWN_VARIABLE) {
        throw e; // Servers before 8.0.30 have no such keys.
      }
    }
  }
}
