package io.tidewater.source.mysql;

import io.tidewater.format.Position;
import io.tidewater.format.TableName;
import io.tidewater.source.binlog.Gtids;
import io.tidewater.source.copy.Database;
import io.tidewater.source.value.RowMapping;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A transaction reaches the binlog before a query can see it. This waits out the difference. */
final class Visibility {
  private static final int WAIT_SECONDS = 5;

  private Visibility() {}

  static boolean hasGtids(Link link) throws SQLException {
    return link.value("SELECT @@gtid_mode").equals("ON");
  }

  /** Returns whether the server has committed all these transactions, after a short wait. */
  static boolean awaitGtids(Link link, Position position) throws SQLException {
    return link.value(
            "SELECT WAIT_FOR_EXECUTED_GTID_SET(?, " + WAIT_SECONDS + ")", Gtids.text(position))
        .equals("0");
  }

  /** Returns once a new query of the range sees every streamed transaction. */
  static void await(Link link, RowMapping mapping, Database.KeyRange range, Position streamed)
      throws SQLException {
    if (!hasGtids(link)) {
      awaitWriters(link, mapping, range);
    } else if (!awaitGtids(link, streamed)) {
      throw new Database.Busy("the server has not yet committed a transaction that it logged");
    }
  }

  /**
   * Waits for each transaction that has written to a table, without the scan that {@link
   * #awaitWriters} needs: each holds a metadata lock until it is visible. Returns false if the
   * performance schema does not show them all. The caller must hold such a lock on the table.
   */
  static boolean awaitLockHolders(Link link, TableName table) throws SQLException {
    record Lock(boolean reads, String id) {}
    Instant deadline = Instant.now().plusMillis(200);
    Set<Lock> writers = null;
    try {
      do {
        List<Lock> locks =
            link.list(
                "SELECT lock_type = 'SHARED_READ', CONCAT_WS(' ', object_instance_begin,"
                    + " owner_thread_id, owner_event_id) FROM performance_schema.metadata_locks"
                    + " WHERE object_type = 'TABLE' AND object_schema = ? AND object_name = ? AND"
                    + " lock_status = 'GRANTED'",
                row -> new Lock(row.getBoolean(1), row.getString(2)),
                table.database(),
                table.table());
        if (locks.isEmpty()) {
          return false;
        }
        writers = writers == null ? new HashSet<>(locks) : writers;
        writers.removeIf(lock -> lock.reads || !locks.contains(lock));
      } while (!writers.isEmpty() && Instant.now().isBefore(deadline));
      return writers.isEmpty()
          && link.value(
                  "SELECT SUM(variable_value) FROM performance_schema.global_status WHERE"
                      + " variable_name IN ('Performance_schema_metadata_lock_lost',"
                      + " 'Performance_schema_thread_instances_lost')")
              .equals("0");
    } catch (SQLException e) {
      if (Links.isDenial(e)) {
        return false;
      }
      throw e;
    }
  }

  /**
   * Waits for each transaction that has changed a row of the range. In READ COMMITTED, a locking
   * read lets go at once of a row that does not match, and here none does. It selects all columns
   * so as to visit the rows, and not only an index.
   */
  static void awaitWriters(Link link, RowMapping mapping, Database.KeyRange range)
      throws SQLException {
    link.scan(
        "SELECT "
            + new RowSelect(mapping).columns()
            + new KeySql(mapping.table()).from(range)
            + " AND RAND() < 0 FOR SHARE",
        row -> true);
  }
}
