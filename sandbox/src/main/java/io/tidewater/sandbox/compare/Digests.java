package io.tidewater.sandbox.compare;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.mysql.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** Compares every cell of a table that is too large to hold, by sums of the rows' hashes. */
public final class Digests {
  private static final class Digest {
    long rows;
    long sum;

    void add(List<@Nullable Object> row) {
      long hash = 0;
      for (Object cell : row) {
        hash = (hash + (cell == null ? -1L << 40 : cell.hashCode())) * 0x9E3779B97F4A7C15L;
        hash ^= hash >>> 29;
      }
      rows++;
      sum += hash;
    }
  }

  private Digests() {}

  /** Fails unless the tables are equal. MySQL's must have no invalid values. */
  public static void requireEqual(MySqlServer server, String database, String name, Table table) {
    try (Session mysql = server.session()) {
      mysql.execute("SET time_zone = '+00:00', net_write_timeout = 3600");
      List<MappedColumn> columns = MappedColumn.of(mysql, database, name);
      CompletableFuture<Digest> inMySql =
          CompletableFuture.supplyAsync(() -> read(mysql, database, name, columns));
      Digest actual = new Digest();
      IcebergRows.forEach(table, columns.stream().map(MappedColumn::name).toList(), actual::add);
      Digest expected = inMySql.join();
      checkState(
          actual.rows == expected.rows && actual.sum == expected.sum,
          "%s differs: MySQL has %s rows, and Iceberg %s with another digest",
          name,
          expected.rows,
          actual.rows);
    }
  }

  private static Digest read(
      Session mysql, String database, String name, List<MappedColumn> columns) {
    String select =
        "SELECT %s FROM %s.%s"
            .formatted(
                columns.stream().map(MappedColumn::select).collect(joining(", ")),
                Session.quote(database),
                Session.quote(name));
    Digest digest = new Digest();
    try (Statement statement = mysql.jdbc().createStatement()) {
      statement.setFetchSize(Integer.MIN_VALUE);
      @Nullable Object[] cells = new Object[columns.size()];
      for (ResultSet row = statement.executeQuery(select);
          row.next();
          digest.add(Arrays.asList(cells))) {
        for (int i = 0; i < cells.length; i++) {
          byte[] selected = row.getBytes(i + 1);
          cells[i] = selected == null ? null : columns.get(i).parse().apply(selected);
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot read " + name, e);
    }
    return digest;
  }
}
