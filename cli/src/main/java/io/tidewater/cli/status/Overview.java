package io.tidewater.cli.status;

import static java.util.stream.Collectors.joining;

import io.tidewater.cli.connect.Cluster;
import io.tidewater.cli.print.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline at one moment.
 *
 * @param connectors empty unless Connect was asked
 * @param source null if it has never reported
 */
record Overview(
    List<Cluster.Part> connectors,
    @Nullable Source source,
    List<Table> tables,
    List<String> problems) {
  record Source(String position, double secondsBehind, double secondsSinceHeard) {}

  /**
   * One table.
   *
   * @param lagSeconds the age of the oldest change that it lacks; null before its first commit
   */
  record Table(
      String table,
      String state,
      @Nullable Double lagSeconds,
      @Nullable String lastCommit,
      @Nullable Copy copy,
      @Nullable Sync sync) {}

  /** The runs of a polled table. It has no last run or rows before its first. */
  record Sync(@Nullable String lastRun, @Nullable Long rows, String nextRun) {}

  /** A copy that is awaited or under way. What is not known is null. */
  record Copy(String reason, long rows, @Nullable Long estimatedRows, @Nullable Long secondsLeft) {
    String text() {
      return (estimatedRows == null ? "" : Texts.bar(rows, estimatedRows) + "  ")
          + Texts.count(rows, "row")
          + (secondsLeft == null ? "" : ", " + Texts.duration(secondsLeft.doubleValue()) + " left")
          + (reason.isEmpty() ? "" : " (" + reason + ")");
    }
  }

  String text() {
    List<String> parts = new ArrayList<>();
    if (!connectors.isEmpty()) {
      parts.add(
          Texts.grid(
              "", connectors.stream().map(part -> List.of(part.name(), part.state())).toList()));
    }
    if (source != null && !source.position.isEmpty()) {
      parts.add(
          "The source is %s behind MySQL, at %s. It last reported %s ago."
              .formatted(
                  Texts.duration(source.secondsBehind),
                  source.position,
                  Texts.duration(source.secondsSinceHeard)));
    }
    if (!tables.isEmpty()) {
      List<List<String>> lines =
          new ArrayList<>(List.of(List.of("TABLE", "STATE", "LAG", "LAST COMMIT", "COPY")));
      for (Table table : tables) {
        lines.add(
            List.of(
                table.table,
                table.state,
                table.lagSeconds == null ? "-" : Texts.duration(table.lagSeconds),
                Objects.requireNonNullElse(table.lastCommit, "-"),
                table.copy == null ? "" : table.copy.text()));
      }
      parts.add(Texts.grid("", lines));
    }
    List<List<String>> runs =
        new ArrayList<>(List.of(List.of("SYNC", "LAST RUN", "ROWS", "NEXT RUN")));
    for (Table table : tables) {
      if (table.sync != null) {
        runs.add(
            List.of(
                table.table,
                Objects.toString(table.sync.lastRun, "-"),
                Objects.toString(table.sync.rows, "-"),
                table.sync.nextRun));
      }
    }
    if (runs.size() > 1) {
      parts.add(Texts.grid("", runs));
    }
    if (!problems.isEmpty()) {
      parts.add(problems.stream().map(problem -> "PROBLEM: " + problem).collect(joining("\n")));
    }
    return String.join("\n\n", parts);
  }
}
