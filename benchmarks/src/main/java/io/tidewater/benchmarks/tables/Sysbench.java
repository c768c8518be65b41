package io.tidewater.benchmarks.tables;

import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.mysql.Session;
import io.tidewater.sandbox.process.ChildProcess;
import io.tidewater.sandbox.process.Loopback;
import io.tidewater.sandbox.process.Programs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The table and the {@code oltp_write_only} transactions of the sysbench program. */
public record Sysbench(MySqlServer server, String database, long rows, Path log) {
  public static final String TABLE = "sbtest1";

  public void load() {
    run("prepare");
  }

  /** Returns how many rows were changed: about four in each transaction. */
  public long change(long transactions) {
    long before = changedRows();
    run("--events=" + transactions, "--time=0", "--rand-seed=1", "run");
    return changedRows() - before;
  }

  private long changedRows() {
    try (Session mysql = server.session()) {
      return mysql.number(
          "SELECT SUM(variable_value) FROM performance_schema.global_status WHERE variable_name IN"
              + " ('Innodb_rows_inserted', 'Innodb_rows_updated', 'Innodb_rows_deleted')");
    }
  }

  private void run(String... arguments) {
    Path program =
        Programs.onPath("sysbench")
            .orElseThrow(() -> new IllegalStateException("Cannot find sysbench: install it"));
    List<String> command =
        new ArrayList<>(
            List.of(
                program.toString(),
                "oltp_write_only",
                "--mysql-host=" + Loopback.HOST,
                "--mysql-port=" + server.port(),
                "--mysql-user=" + MySqlServer.ADMIN,
                "--mysql-db=" + database,
                "--table-size=" + rows));
    command.addAll(List.of(arguments));
    ChildProcess.run("sysbench", command, log);
  }
}
