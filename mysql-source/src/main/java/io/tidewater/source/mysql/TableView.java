package io.tidewater.source.mysql;

import static java.util.Objects.requireNonNull;

import io.tidewater.format.Change;
import io.tidewater.format.Position;
import io.tidewater.format.TableName;
import io.tidewater.source.binlog.Gtids;
import io.tidewater.source.copy.Database;
import io.tidewater.source.schema.Lineage;
import io.tidewater.source.value.RowMapping;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One SELECT of a whole table, on a connection of its own, and its place in the binlog. */
final class TableView implements Database.View {
  private static final Database.KeyRange EVERYTHING = new Database.KeyRange(List.of(), List.of());

  private final Links links;
  private final Link link;
  private Database.Description description = new Database.Description(null, 0);
  private Position visible = new Position();
  private long visibleBelow;
  private @Nullable ResultSet cursor;
  private boolean onRow;

  TableView(Links links, Link link) {
    this.links = links;
    this.link = link;
  }

  /** Starts the SELECT, in the transaction that read the definition. */
  void open(Link control, Lineage lineage, RowMapping mapping, Position streamed, boolean lock)
      throws SQLException {
    // This session sits out the waits below, and is then read only as fast as Kafka takes rows.
    link.execute("SET wait_timeout = 86400, net_write_timeout = 86400");
    boolean locked = lock && tryLock(control, lineage.table().name());
    if (!locked && Visibility.hasGtids(control)) {
      Visibility.await(control, mapping, EVERYTHING, streamed);
      visible = Gtids.parse(control.value("SELECT @@global.gtid_executed"));
    } else if (!locked) {
      visibleBelow = control.status().head();
      if (!Visibility.awaitLockHolders(control, lineage.table().name())) {
        Visibility.awaitWriters(control, mapping, EVERYTHING);
      }
    }
    cursor =
        link.stream(
            "SELECT "
                + new RowSelect(mapping).columns()
                + " FROM "
                + Link.quote(lineage.table().name()));
    onRow = cursor.next();
    description = new Database.Description(lineage, control.status().head());
    if (locked) {
      visibleBelow = description.head();
      control.execute("UNLOCK TABLES");
    }
  }

  @Override
  public Database.Description description() {
    return description;
  }

  @Override
  public boolean has(Change.Begin transaction, long coordinate) {
    return coordinate < visibleBelow
        || visible.contains(transaction.origin(), transaction.number());
  }

  @Override
  public Database.Rows next(RowMapping mapping) {
    try {
      Database.Rows rows = new RowSelect(mapping).read(requireNonNull(cursor), onRow);
      onRow = !rows.complete();
      return rows;
    } catch (SQLException e) {
      throw links.failure(mapping.table().name(), e);
    }
  }

  @Override
  public void close() {
    links.discard(link);
  }

  private static boolean tryLock(Link control, TableName table) throws SQLException {
    try {
      control.execute("LOCK TABLES " + Link.quote(table) + " READ");
      return true;
    } catch (SQLException e) {
      if (Links.isDenial(e)) {
        return false;
      }
      throw e;
    }
  }
}
