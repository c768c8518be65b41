package io.tidewater.integration;

import com.google.common.collect.ImmutableList;
import io.tidewater.format.Json;
import io.tidewater.sandbox.compare.IcebergRows;
import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.pipeline.Pipeline;
import io.tidewater.sink.stream.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;

/** What tests look at beyond a table's rows. */
final class Observed {
  private Observed() {}

  /** Changes with each copy of the table, and only then. */
  static String generation(Pipeline pipeline, String table) {
    return Json.read(table(pipeline, table).properties().get("tidewater.progress"), Progress.class)
        .generation();
  }

  static Table table(Pipeline pipeline, String table) {
    return pipeline.table(table).orElseThrow();
  }

  static Set<String> dataFiles(Pipeline pipeline, String table) {
    return ImmutableList.copyOf(table(pipeline, table).newScan().planFiles()).stream()
        .map(task -> task.file().location())
        .collect(Collectors.toSet());
  }

  /** Names a data file together with its deletes. */
  static String state(FileScanTask file) {
    return file.file().location()
        + file.deletes().stream()
            .map(deletes -> deletes.location() + "@" + deletes.contentOffset())
            .sorted()
            .toList();
  }

  /** The named columns of each row, as text, sorted. */
  static List<String> rows(Pipeline pipeline, String table, String... columns) {
    List<String> rows = new ArrayList<>();
    pipeline
        .table(table)
        .ifPresent(
            found -> IcebergRows.forEach(found, List.of(columns), row -> rows.add(row.toString())));
    return rows.stream().sorted().toList();
  }

  /** The rows that MySQL has sent to the source's user, those of the dictionary too. */
  static long rowsSentToSource(Pipeline pipeline) {
    return pipeline
        .session()
        .number(
            "SELECT SUM(sum_rows_sent) FROM"
                + " performance_schema.events_statements_summary_by_user_by_event_name WHERE user ="
                + " ?",
            MySqlServer.REPLICATION_USER);
  }

  /** A query for the numbers from 1 up to a count, as the column {@code n}. */
  static String numbers(int count) {
    return "JSON_TABLE(CONCAT('[0', REPEAT(',0', %d), ']'), '$[*]' COLUMNS (n FOR ORDINALITY)) numbers"
        .formatted(count - 1);
  }
}
