package io.tidewater.sandbox.mysql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** One connection to MySQL, for scripts and small queries. */
public final class Session implements AutoCloseable {
  private final Connection connection;

  Session(Connection connection) {
    this.connection = connection;
  }

  /** An identifier in backquotes. */
  public static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  public Connection jdbc() {
    return connection;
  }

  /** Runs one or more statements, and returns how many rows they changed. */
  public long execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      long changed = 0;
      for (boolean rows = statement.execute(sql);
          rows || statement.getUpdateCount() >= 0;
          rows = statement.getMoreResults()) {
        changed += Math.max(0, statement.getUpdateCount());
      }
      return changed;
    } catch (SQLException e) {
      throw new SqlFailure(sql, e);
    }
  }

  /** Runs a query and maps each of its rows. */
  public <T> List<T> query(String sql, RowMapper<T> mapper, Object... parameters) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      List<T> rows = new ArrayList<>();
      try (ResultSet result = statement.executeQuery()) {
        while (result.next()) {
          rows.add(mapper.map(result));
        }
      }
      return rows;
    } catch (SQLException e) {
      throw new SqlFailure(sql, e);
    }
  }

  /** The first column of a query, as text. */
  public List<String> strings(String sql, Object... parameters) {
    return query(sql, row -> row.getString(1), parameters);
  }

  /** The one number that a query gives. */
  public long number(String sql, Object... parameters) {
    return query(sql, row -> row.getLong(1), parameters).get(0);
  }

  /** The names of a database's tables, without views, in order. */
  public List<String> tables(String database) {
    return strings(
        "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND table_type ="
            + " 'BASE TABLE' ORDER BY 1",
        database);
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new SqlFailure("closing the connection", e);
    }
  }

  /** Reads the current row of a result. */
  @FunctionalInterface
  public interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }
}
