package io.tidewater.source.mysql;

import io.tidewater.format.Finding;
import io.tidewater.format.Position;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.source.binlog.Coordinates;
import io.tidewater.source.binlog.Gtids;
import io.tidewater.source.binlog.Landmark;
import io.tidewater.source.copy.Database;
import io.tidewater.source.debezium.DebeziumSettings;
import io.tidewater.source.journal.Server;
import io.tidewater.source.poll.PollQueries;
import io.tidewater.source.value.Charsets;
import io.tidewater.source.value.RowMapping;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A MySQL server that was checked to log what the source needs, unless that only polls. */
public final class MySqlServer implements Charsets.Server, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(MySqlServer.class);
  private static final String SUBJECT = "from this server";
  private static final int CANNOT_SHOW_EVENTS = 1220;

  private record Variables(String uuid, long serverId, boolean checksums, boolean foldsNames) {}

  private final Links links;
  private final Variables variables;

  /** Without {@code binlog}, it needs only to answer queries. */
  public MySqlServer(DebeziumSettings settings, boolean binlog) {
    this.links = new Links(settings);
    this.variables =
        links.use(
            SUBJECT,
            link -> {
              if (binlog) {
                check(link, "from " + settings.address());
              }
              return variables(link);
            });
  }

  public String uuid() {
    return variables.uuid;
  }

  public long serverId() {
    return variables.serverId;
  }

  public boolean hasChecksums() {
    return variables.checksums;
  }

  /** Folds the case of a database or table name as the server does. */
  public String fold(String name) {
    return variables.foldsNames ? name.toLowerCase(Locale.ROOT) : name;
  }

  public Database database() {
    return new MySqlDatabase(links, this::fold);
  }

  public PollQueries polls() {
    return new MySqlPollQueries(links, this::fold);
  }

  /** Any few rows of a table, as a copy would send them. */
  public List<@Nullable Object[]> sample(RowMapping mapping, int rows) {
    TableName table = mapping.table().name();
    RowSelect select = new RowSelect(mapping);
    return links.use(
        table,
        link -> {
          try (ResultSet cursor =
              link.stream(
                  "SELECT " + select.columns() + " FROM " + Link.quote(table) + " LIMIT " + rows)) {
            return select.read(cursor, cursor.next()).rows();
          }
        });
  }

  /** First gives the server a moment to commit transactions that it has logged. */
  public Server state(Position logged) {
    return links.use(
        SUBJECT,
        link -> {
          boolean gtids = Visibility.hasGtids(link);
          if (gtids) {
            Visibility.awaitGtids(link, logged);
          }
          Position executed = Gtids.parse(link.value("SELECT @@global.gtid_executed"));
          Position purged = Gtids.parse(link.value("SELECT @@global.gtid_purged"));
          long head = link.status().head();
          Map<String, Long> files = new HashMap<>();
          link.list(
                  "SHOW BINARY LOGS",
                  row ->
                      Map.entry(row.getString(1), Coordinates.of(row.getString(1), row.getLong(2))))
              .forEach(file -> files.put(file.getKey(), file.getValue()));
          return new Server(uuid(), gtids, executed, purged, head, files);
        });
  }

  /** False if the landmark's file is there and has something else in its place. */
  public boolean stands(Landmark landmark) {
    Optional<String> file = state(new Position()).fileNumbered(landmark.coordinate());
    return file.isEmpty()
        || links.use(SUBJECT, link -> shows(link, file.get(), landmark))
        // It may have been purged just now.
        || state(new Position()).fileNumbered(landmark.coordinate()).isEmpty();
  }

  private static boolean shows(Link link, String file, Landmark landmark) throws SQLException {
    String sql =
        "SHOW BINLOG EVENTS IN '%s' FROM %s LIMIT 1"
            .formatted(file.replace("'", "''"), Coordinates.offset(landmark.coordinate()));
    try {
      return link.list(sql, row -> row.getString("Info"))
          .contains("COMMIT /* xid=" + Long.toUnsignedString(landmark.xid()) + " */");
    } catch (SQLException e) {
      if (e.getErrorCode() == CANNOT_SHOW_EVENTS) {
        return false; // No event starts there.
      }
      throw e;
    }
  }

  @Override
  public List<byte[]> convert(String charset, List<byte[]> characters) {
    String sql =
        characters.stream()
            .map(bytes ->
                "IFNULL(CONVERT(CONVERT(X'%s' USING %s) USING utf8mb4), '?')"
                    .formatted(HexFormat.of().formatHex(bytes), Link.quote(charset)))
            .collect(Collectors.joining(", ", "SELECT ", ""));
    return links.use(
        "the character set " + charset,
        link ->
            link.list(
                    sql,
                    row -> {
                      List<byte[]> converted = new ArrayList<>();
                      while (converted.size() < characters.size()) {
                        converted.add(row.getBytes(converted.size() + 1));
                      }
                      return converted;
                    })
                .get(0));
  }

  @Override
  public String charsetOf(int collationId) {
    return links.use(
        "the list of collations",
        link ->
            Charsets.ofCollation(
                link.value(
                    "SELECT character_set_name FROM information_schema.collations WHERE id = "
                        + collationId)));
  }

  private static void check(Link link, String subject) throws SQLException {
    for (Requirements.Unmet unmet : Requirements.of(link)) {
      if (unmet.severity() == Finding.Severity.ERROR) {
        throw new ReplicationException(subject, unmet.cause(), unmet.cure());
      }
      LOG.warn("{}", unmet.finding().message());
    }
    link.status();
  }

  private static Variables variables(Link link) throws SQLException {
    return link.list(
            "SELECT @@server_uuid, @@server_id, @@global.binlog_checksum != 'NONE',"
                + " @@lower_case_table_names != 0",
            row ->
                new Variables(
                    row.getString(1), row.getLong(2), row.getBoolean(3), row.getBoolean(4)))
        .get(0);
  }

  @Override
  public void close() {
    links.close();
  }
}
