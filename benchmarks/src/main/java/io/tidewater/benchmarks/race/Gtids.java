package io.tidewater.benchmarks.race;

import static java.util.Objects.requireNonNull;

import io.tidewater.format.Json;
import io.tidewater.sandbox.mysql.Session;
import io.tidewater.sink.stream.Progress;
import org.apache.iceberg.Snapshot;

/** Transactions by number, in MySQL and in a table's progress. */
public final class Gtids {
  private Gtids() {}

  public static String server(Session mysql) {
    return mysql.strings("SELECT @@server_uuid").get(0);
  }

  public static long last(Session mysql) {
    return Long.parseLong(mysql.strings("SELECT @@gtid_executed").get(0).replaceFirst(".*\\D", ""));
  }

  public static Progress progress(Snapshot snapshot) {
    return Json.read(requireNonNull(snapshot.summary().get(Progress.KEY)), Progress.class);
  }
}
