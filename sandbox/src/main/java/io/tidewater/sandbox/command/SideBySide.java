package io.tidewater.sandbox.command;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import io.tidewater.sandbox.compare.IcebergRows;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Prints a small table as MySQL has it, next to what Iceberg has. */
final class SideBySide {
  private static final String LINE = "   %-44s | %s%n";

  private SideBySide() {}

  /** The rows, in the order of the first column, which is an INT. */
  static String rows(Pipeline pipeline, String table, List<String> columns) {
    List<List<Object>> mysql =
        pipeline
            .session()
            .query(
                "SELECT %s FROM %s ORDER BY 1".formatted(String.join(", ", columns), table),
                row -> {
                  List<Object> values = new ArrayList<>();
                  for (String column : columns) {
                    values.add(row.getObject(column));
                  }
                  return values;
                });
    List<List<Object>> iceberg = iceberg(pipeline, table, columns);
    iceberg.sort(Comparator.comparing(row -> (Integer) row.get(0)));

    List<String> left = layOut("MySQL: " + table, columns, mysql);
    List<String> right = layOut("Iceberg: " + table, columns, iceberg);
    return IntStream.range(0, Math.max(left.size(), right.size()))
        .mapToObj(i -> LINE.formatted(Iterables.get(left, i, ""), Iterables.get(right, i, "")))
        .collect(joining("", "\n", ""));
  }

  /** The sum of a DECIMAL column. */
  static String total(Pipeline pipeline, String table, String column) {
    String mysql =
        pipeline.session().strings("SELECT SUM(%s) FROM %s".formatted(column, table)).get(0);
    BigDecimal iceberg =
        iceberg(pipeline, table, List.of(column)).stream()
            .map(row -> (BigDecimal) row.get(0))
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    return LINE.formatted("total " + mysql, "total " + iceberg);
  }

  private static List<List<Object>> iceberg(Pipeline pipeline, String table, List<String> columns) {
    List<List<Object>> rows = new ArrayList<>();
    IcebergRows.forEach(pipeline.table(table).orElseThrow(), columns, rows::add);
    return rows;
  }

  private static List<String> layOut(String title, List<String> columns, List<List<Object>> rows) {
    List<List<String>> cells = new ArrayList<>(List.of(columns));
    rows.forEach(
        row -> cells.add(row.stream().map(value -> Objects.toString(value, "NULL")).toList()));
    String format =
        IntStream.range(0, columns.size())
            .mapToObj(i ->
                "%" + cells.stream().mapToInt(row -> row.get(i).length()).max().orElseThrow() + "s")
            .collect(joining("  "));
    return Stream.concat(
            Stream.of(title), cells.stream().map(row -> format.formatted(row.toArray())))
        .toList();
  }
}
