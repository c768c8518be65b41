package io.tidewater.source.mysql;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import io.tidewater.format.TableName;
import io.tidewater.source.copy.Database;
import io.tidewater.source.poll.PollQueries;
import io.tidewater.source.poll.Sync;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.schema.TableDef;
import io.tidewater.source.value.RowMapping;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads each run in a read-only transaction. */
final class MySqlPollQueries implements PollQueries {
  private static final Pattern BOUND = Pattern.compile("-?[0-9][0-9 :.-]*");
  // The lowest time that MySQL's own clock will still show, in UTC or in its zone, where it may be
  // about to go back.
  private static final String WALL_CLOCK =
      "LEAST(NOW(6), CONVERT_TZ(NOW(6), '+00:00', @@global.time_zone), CONVERT_TZ(NOW(6) + INTERVAL"
          + " 2 HOUR, '+00:00', @@global.time_zone) - INTERVAL 2 HOUR)";
  private static final int NO_SUCH_DATABASE = 1049;

  private final Links links;
  private final UnaryOperator<String> names;

  MySqlPollQueries(Links links, UnaryOperator<String> names) {
    this.links = links;
    this.names = names;
  }

  @Override
  public List<TableName> tablesAndViews() {
    return new MySqlDatabase(links, names).tablesAndViews();
  }

  @Override
  public TableDef describe(Sync sync) {
    return once(sync, link -> describe(link, sync));
  }

  @Override
  public List<@Nullable Object[]> sample(Sync sync, RowMapping mapping, int rows) {
    RowSelect select = new RowSelect(mapping);
    return once(
        sync,
        link -> {
          try (ResultSet cursor =
              link.stream(
                  "SELECT " + select.columns() + " FROM " + relation(sync) + " LIMIT " + rows)) {
            return select.read(cursor, cursor.next()).rows();
          }
        });
  }

  @Override
  public Read open(
      Sync sync, Function<TableDef, RowMapping> mappings, Function<RowMapping, String> from) {
    return readOnly(
        sync,
        link -> {
          RowMapping mapping = mappings.apply(describe(link, sync));
          String least = from.apply(mapping);
          String range =
              least.isEmpty()
                  ? "TRUE"
                  : Link.quote(sync.cursor()) + " >= " + literal(sync, mapping.table(), least);
          checkMatchKey(link, sync, mapping.table(), least.isEmpty() ? null : range);
          String high = sync.byCursor() ? high(link, sync, mapping.table(), range) : "";
          // It is read only as fast as Kafka takes rows.
          link.execute("SET wait_timeout = 86400, net_write_timeout = 86400");
          ResultSet cursor =
              link.stream(
                  "SELECT "
                      + new RowSelect(mapping).columns()
                      + " FROM "
                      + relation(sync)
                      + " WHERE "
                      + range);
          return new Rows(link, mapping, least, high, cursor);
        });
  }

  private <T> T once(Sync sync, Links.Work<T> work) {
    return readOnly(
        sync,
        link -> {
          T result = work.with(link);
          link.execute("ROLLBACK");
          links.release(link);
          return result;
        });
  }

  /** After a success the work owns the connection. */
  private <T> T readOnly(Sync sync, Links.Work<T> work) {
    return links.keep(
        sync.name(),
        link -> {
          if (!sync.query().isEmpty()) {
            useDatabase(link, sync.name().database());
          }
          link.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
          link.execute("START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT");
          return link.patiently(work);
        });
  }

  /**
   * A query's name need not start with that of a database. It must then not get an earlier query's.
   */
  private static void useDatabase(Link link, String database) throws SQLException {
    try {
      link.execute("USE " + Link.quote(database));
    } catch (SQLException e) {
      if (e.getErrorCode() != NO_SUCH_DATABASE && !Links.isDenial(e)) {
        throw e;
      }
      link.execute("USE information_schema");
    }
  }

  private TableDef describe(Link link, Sync sync) throws SQLException {
    try {
      TableDef table =
          sync.query().isEmpty() ? new Dictionary(link, names).polled(sync.name()) : null;
      if (table != null) {
        return sync.fit(table);
      }
      try (ResultSet none = link.stream("SELECT * FROM " + relation(sync) + " LIMIT 0")) {
        return sync.fit(ResultColumns.of(sync.name(), none.getMetaData()));
      }
    } catch (SQLException e) {
      if (Links.isPassing(e)) {
        throw e;
      }
      // A subquery may have been run, and only an error about data can quote a row.
      throw sync.badQuery(
          Strings.nullToEmpty(e.getSQLState()).matches("22.*|HY000")
              ? "error " + e.getErrorCode()
              : String.valueOf(e.getMessage()));
    }
  }

  /**
   * A key that is an index needs no check. With a range, it is only of the keys that the range has.
   */
  private static void checkMatchKey(Link link, Sync sync, TableDef table, @Nullable String range)
      throws SQLException {
    if (!table.keyed() || !table.key().index().isEmpty()) {
      return;
    }
    List<String> columns = table.key().columns().stream().map(Link::quote).toList();
    String key = String.join(", ", columns);
    String from = " FROM " + relation(sync) + " WHERE ";
    // IS NULL would take a zero date too.
    if (!link.list(
            "SELECT 1"
                + from
                + Objects.requireNonNullElse(range, "TRUE")
                + columns.stream()
                    .map(column -> column + " <=> NULL")
                    .collect(joining(" OR ", " AND (", ") LIMIT 1")),
            row -> true)
        .isEmpty()) {
      throw sync.badMatch(table, "NULL in some row");
    }
    if (!link.list(
            "SELECT 1"
                + from
                + (range == null ? "TRUE" : "(" + key + ") IN (SELECT " + key + from + range + ")")
                + " GROUP BY "
                + key
                + " HAVING COUNT(*) > 1 LIMIT 1",
            row -> true)
        .isEmpty()) {
      throw sync.badMatch(table, "not unique");
    }
  }

  /** A time in the future must not carry the cursor past rows that are yet to come. */
  private static String high(Link link, Sync sync, TableDef table, String range)
      throws SQLException {
    ColumnType type = table.column(sync.cursor()).type();
    String column = Link.quote(sync.cursor());
    String high = "MAX(" + column + ")";
    if (Sync.isTime(type)) {
      high =
          (type.kind() == ColumnType.Kind.DATE ? "DATE" : "")
              + "("
              + high
              + " - INTERVAL "
              + sync.lookback().toMillis()
              + "000 MICROSECOND)";
    }
    return link.value(
        "SELECT CONCAT("
            + high
            + ") FROM "
            + relation(sync)
            + " WHERE "
            + range
            + (Sync.isTime(type)
                ? " AND "
                    + column
                    + " <= "
                    + (type.kind() == ColumnType.Kind.TIMESTAMP ? "NOW(6)" : WALL_CLOCK)
                : ""));
  }

  private static String literal(Sync sync, TableDef table, String bound) {
    checkArgument(
        BOUND.matcher(bound).matches() && !bound.contains("--"),
        "Cannot use a cursor that is not plain");
    return Sync.isTime(table.column(sync.cursor()).type()) ? "'" + bound + "'" : bound;
  }

  /** A query may end in a comment. */
  private static String relation(Sync sync) {
    return sync.query().isEmpty() ? Link.quote(sync.name()) : "(" + sync.query() + "\n) AS result";
  }

  private final class Rows implements Read {
    private final Link link;
    private final RowMapping mapping;
    private final String from;
    private final String high;
    private final ResultSet cursor;
    private volatile boolean onRow;

    Rows(Link link, RowMapping mapping, String from, String high, ResultSet cursor)
        throws SQLException {
      this.link = link;
      this.mapping = mapping;
      this.from = from;
      this.high = high;
      this.cursor = cursor;
      this.onRow = cursor.next();
    }

    @Override
    public RowMapping mapping() {
      return mapping;
    }

    @Override
    public String from() {
      return from;
    }

    @Override
    public String high() {
      return high;
    }

    @Override
    public Database.Rows next(RowMapping wanted) {
      try {
        Database.Rows rows = link.patiently(unused -> new RowSelect(wanted).read(cursor, onRow));
        onRow = !rows.complete();
        return rows;
      } catch (SQLException e) {
        throw links.failure(wanted.table().name(), e);
      }
    }

    @Override
    public void close() {
      if (!onRow) {
        link.closeIdle();
      }
      links.discard(link);
    }
  }
}
