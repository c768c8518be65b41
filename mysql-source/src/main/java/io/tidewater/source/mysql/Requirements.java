package io.tidewater.source.mysql;

import static io.tidewater.format.Finding.Severity.ERROR;
import static io.tidewater.format.Finding.Severity.WARNING;

import com.google.common.primitives.Longs;
import io.tidewater.format.Finding;
import io.tidewater.source.debezium.DebeziumSettings;
import io.tidewater.source.poll.SyncRules;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the source needs of a server's own settings. */
final class Requirements {
  // Long enough for a source that stops on a Friday evening.
  private static final Duration RETENTION = Duration.ofDays(3);
  private static final int NO_SUCH_TABLE = 1146;

  record Unmet(Finding.Severity severity, String cause, String cure) {
    Finding finding() {
      return new Finding(
          DebeziumSettings.HOSTNAME, severity, "On this server, " + cause + ". " + cure + ".");
    }
  }

  private Requirements() {}

  static List<Unmet> of(Link link) throws SQLException {
    Map<String, String> variables = new HashMap<>();
    link.list(
            "SHOW GLOBAL VARIABLES WHERE variable_name REGEXP"
                + " '^(log_|binlog_|sync_binlog|expire_logs|innodb_flush_log)'",
            row -> Map.entry(row.getString(1), String.valueOf(row.getString(2))))
        .forEach(variable -> variables.put(variable.getKey(), variable.getValue()));
    List<Unmet> unmet = new ArrayList<>();
    if (!"ON".equals(variables.get("log_bin"))) {
      unmet.add(
          new Unmet(
              ERROR,
              "log_bin is OFF, and must be ON",
              "Take skip-log-bin out of its options and restart it. On a hosted server, turn on"
                  + " backups or binary logging. "
                  + SyncRules.WITHOUT_BINLOG));
    }
    for (String[] needed :
        new String[][] {{"binlog_format", "ROW"}, {"binlog_row_image", "FULL"}}) {
      // A server that can log only rows has no binlog_format.
      String value = variables.getOrDefault(needed[0], needed[1]);
      if (!value.equals(needed[1])) {
        unmet.add(
            new Unmet(
                ERROR,
                "%s is %s, and must be %s, or most writes would need a new copy"
                    .formatted(needed[0], value, needed[1]),
                "Run SET PERSIST %s = '%s', or set that in a hosted server's parameters, and have the writers connect again"
                    .formatted(needed[0], needed[1])));
      }
    }
    if (!"ON"
            .equals(
                variables.getOrDefault("log_replica_updates", variables.get("log_slave_updates")))
        && "ON".equals(variables.get("log_bin"))
        && isReplica(link)) {
      unmet.add(
          new Unmet(
              ERROR,
              "log_replica_updates is OFF, and must be ON, since it is a replica",
              "Set that in its options and restart it"));
    }
    if (!"1".equals(variables.get("sync_binlog"))
        || !"1".equals(variables.get("innodb_flush_log_at_trx_commit"))) {
      unmet.add(
          new Unmet(
              WARNING,
              "not each commit is synced, so after a power cut its tables and its binlog may"
                  + " differ",
              "Set sync_binlog and innodb_flush_log_at_trx_commit to 1, or copy all tables again"
                  + " after one"));
    }
    retention(link, variables).ifPresent(unmet::add);
    return unmet;
  }

  private static boolean isReplica(Link link) throws SQLException {
    // The privilege that this needs is checked by itself.
    return link.listIfAllowed("SHOW REPLICA STATUS", row -> true)
        .map(rows -> !rows.isEmpty())
        .orElse(false);
  }

  private static Optional<Unmet> retention(Link link, Map<String, String> variables)
      throws SQLException {
    Optional<Long> hours = amazonsHours(link);
    if (hours.isPresent()) {
      return ifShort(
          Duration.ofHours(hours.get()),
          "binlog retention hours",
          "CALL mysql.rds_set_configuration('binlog retention hours', 168)");
    }
    Duration kept = Duration.ofSeconds(number(variables.get("binlog_expire_logs_seconds")));
    if (kept.isZero()) {
      kept = Duration.ofDays(number(variables.get("expire_logs_days")));
    }
    return kept.isZero() || "OFF".equals(variables.get("binlog_expire_logs_auto_purge"))
        ? Optional.empty()
        : ifShort(
            kept, "binlog_expire_logs_seconds", "SET PERSIST binlog_expire_logs_seconds = 604800");
  }

  /** RDS and Aurora purge by a setting of their own, and at once if it is NULL. */
  private static Optional<Long> amazonsHours(Link link) throws SQLException {
    try {
      return link.listIfAllowed(
              "SELECT value FROM mysql.rds_configuration WHERE name = 'binlog retention hours'",
              row -> number(row.getString(1)))
          .flatMap(rows -> rows.stream().findFirst());
    } catch (SQLException e) {
      if (e.getErrorCode() == NO_SUCH_TABLE) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static Optional<Unmet> ifShort(Duration kept, String variable, String sql) {
    return kept.compareTo(RETENTION) >= 0
        ? Optional.empty()
        : Optional.of(
            new Unmet(
                WARNING,
                "%s keeps the binlog for %s h, and %s h or more are advised: after a longer pause all tables are copied again"
                    .formatted(variable, kept.toHours(), RETENTION.toHours()),
                "Run " + sql));
  }

  private static long number(@Nullable String text) {
    Long number = text == null ? null : Longs.tryParse(text);
    return number == null ? 0 : number;
  }
}
