package io.tidewater.source.mysql;

import static io.tidewater.source.debezium.DebeziumSettings.HOSTNAME;
import static io.tidewater.source.debezium.DebeziumSettings.USER;

import io.tidewater.format.Finding;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.source.copy.Database;
import io.tidewater.source.debezium.DebeziumSettings;
import io.tidewater.source.poll.PollQueries;
import io.tidewater.source.poll.Sync;
import io.tidewater.source.poll.SyncRules;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds all that keeps the source from using a server, where a run would stop at the first. */
public final class Inspection {
  private static final Set<String> OWN_DATABASES =
      Set.of("mysql", "sys", "information_schema", "performance_schema");
  private static final Pattern SELECT = Pattern.compile("GRANT (ALL|SELECT)\\b.*");
  // Each takes a query.
  private static final int MOST_TABLES_TRIED = 100;

  private final Link link;
  private final List<Finding> findings;
  private final String account;

  private Inspection(Link link, List<Finding> findings) throws SQLException {
    this.link = link;
    this.findings = findings;
    String user = link.value("SELECT CURRENT_USER()");
    int at = user.lastIndexOf('@');
    this.account = Link.quote(user.substring(0, at)) + "@" + Link.quote(user.substring(at + 1));
  }

  /**
   * Logs in and only reads.
   *
   * @param choice judges the lists of tables, given the databases and the tables that the user sees
   */
  public static List<Finding> run(
      DebeziumSettings settings,
      SyncRules syncs,
      Predicate<TableName> included,
      BiFunction<List<String>, List<TableName>, List<Finding>> choice) {
    List<Finding> findings = new ArrayList<>();
    try (Links links = new Links(settings)) {
      PollQueries polls = new MySqlPollQueries(links, name -> name);
      List<Sync> polled = syncs.list(polls, included);
      List<TableName> tables =
          Stream.concat(
                  new MySqlDatabase(links, name -> name).tables().stream(),
                  polled.stream().map(Sync::name))
              .distinct()
              .toList();
      syncs
          .strays(tables.stream().filter(included.or(syncs.queries()::contains)).toList())
          .forEach(key ->
              findings.add(
                  Finding.warning(
                      key,
                      "It names no table or view that the include lists take, so it has no"
                          + " effect yet")));
      polled.stream().limit(MOST_TABLES_TRIED).forEach(sync -> checkSync(polls, sync, findings));
      return links.use(
          "from this server",
          link -> {
            Inspection inspection = new Inspection(link, findings);
            Predicate<TableName> streamed = included.and(table -> !syncs.isPolled(table));
            if (syncs.needsBinlog()) {
              inspection.checkBinlog(tables.stream().filter(streamed).toList());
            }
            inspection.checkTables(
                tables.stream().filter(table -> !OWN_DATABASES.contains(table.database())).toList(),
                streamed,
                choice);
            return findings;
          });
    } catch (ConnectFailure e) {
      findings.add(Finding.error(e.setting(), String.valueOf(e.getMessage())));
    } catch (ReplicationException e) {
      findings.add(Finding.error(e.setting().orElse(HOSTNAME), String.valueOf(e.getMessage())));
    } catch (RuntimeException e) {
      findings.add(
          Finding.unchecked(HOSTNAME, "Cannot finish the check of MySQL: " + e.getMessage()));
    }
    return findings;
  }

  /**
   * Other syncs can run beside one that cannot, so only a setting for just that one is an error.
   */
  private static void checkSync(PollQueries polls, Sync sync, List<Finding> findings) {
    try {
      polls.describe(sync);
    } catch (ReplicationException e) {
      findings.add(
          e.setting()
              .map(setting -> Finding.error(setting, String.valueOf(e.getMessage())))
              .orElseGet(() -> Finding.warning(SyncRules.MODE, String.valueOf(e.getMessage()))));
    } catch (Database.Busy e) {
      findings.add(
          Finding.unchecked(
              SyncRules.MODE, "Cannot look at " + sync.name() + ": " + e.getMessage()));
    }
  }

  private void checkBinlog(List<TableName> chosen) throws SQLException {
    Requirements.of(link).forEach(unmet -> findings.add(unmet.finding()));
    boolean logs = link.value("SELECT @@log_bin").equals("1");
    // Trying is surer than reading the grants, which come through roles and wildcards too.
    if (!allows("SHOW BINLOG EVENTS LIMIT 1")) {
      lacks("REPLICATION SLAVE", "", "*.*");
    }
    if (!allows(link.statusQuery())) {
      lacks("REPLICATION CLIENT", "", "*.*");
    } else if (logs) {
      checkLogged(link.status(), chosen);
    }
  }

  private void checkTables(
      List<TableName> tables,
      Predicate<TableName> included,
      BiFunction<List<String>, List<TableName>, List<Finding>> choice)
      throws SQLException {
    List<TableName> chosen = tables.stream().filter(included).toList();
    List<String> grants = link.list("SHOW GRANTS", row -> row.getString(1));
    List<String> selects = grants.stream().filter(SELECT.asMatchPredicate()).toList();
    if (selects.isEmpty() && tables.isEmpty()) {
      lacks("SELECT", ", and so sees no table", "*.*");
      return;
    }
    boolean everywhere =
        selects.stream().anyMatch(grant -> grant.contains(" ON *.* TO "))
            && grants.stream().noneMatch(grant -> grant.startsWith("REVOKE "));
    if (!everywhere) {
      checkReadable(chosen);
    }
    List<String> databases = new ArrayList<>(link.list("SHOW DATABASES", row -> row.getString(1)));
    databases.removeAll(OWN_DATABASES);
    String hidden =
        everywhere
            ? ""
            : ". The user sees only the tables that it has a grant on: GRANT SELECT ON *.* TO "
                + account;
    for (Finding finding : choice.apply(databases, tables)) {
      findings.add(new Finding(finding.setting(), finding.severity(), finding.message() + hidden));
    }
  }

  private void checkLogged(Link.Status status, List<TableName> chosen) {
    chosen.stream()
        .map(TableName::database)
        .distinct()
        .filter(database -> !status.logs(database))
        .forEach(database ->
            findings.add(
                Finding.error(
                    HOSTNAME,
                    "The server leaves the database %s out of the binlog. Change its binlog-do-db (%s) or binlog-ignore-db (%s), and restart it"
                        .formatted(database, status.only(), status.never()))));
  }

  private void checkReadable(List<TableName> chosen) throws SQLException {
    Set<String> reported = new HashSet<>();
    for (TableName table : chosen.subList(0, Math.min(chosen.size(), MOST_TABLES_TRIED))) {
      if (!reported.contains(table.database())
          && !allows("SELECT 1 FROM " + Link.quote(table) + " LIMIT 0")) {
        reported.add(table.database());
        lacks("SELECT", " on " + table, Link.quote(table.database()) + ".*");
      }
    }
  }

  private boolean allows(String sql) throws SQLException {
    return link.listIfAllowed(sql, row -> true).isPresent();
  }

  private void lacks(String privilege, String detail, String scope) {
    findings.add(
        Finding.error(
            USER,
            "%1$s lacks %2$s%3$s. %5$s GRANT %2$s ON %4$s TO %1$s"
                .formatted(
                    account,
                    privilege,
                    detail,
                    scope,
                    privilege.startsWith("REPLICATION")
                        ? SyncRules.WITHOUT_BINLOG + ". Otherwise run"
                        : "Run")));
  }
}
