package io.tidewater.source.mysql;

import io.tidewater.format.Position;
import io.tidewater.source.binlog.Gtids;
import io.tidewater.source.copy.Database;
import io.tidewater.source.value.RowMapping;
import java.sql.SQLException;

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
   * Waits for each transaction that has changed a row of the range. In READ COMMITTED, a locking
   * read lets go at once of a row that does not match, and here none does. It selects all columns
   * so as to visit the rows, and not only an index.
   */
  static void awaitWriters(Link link, RowMapping mapping, Database.KeyRange range)
      throws SQLException {
    link.execute(
        "SELECT "
            + new RowSelect(mapping).columns()
            + new KeySql(mapping.table()).from(range)
            + " AND RAND() < 0 FOR SHARE");
  }
}
