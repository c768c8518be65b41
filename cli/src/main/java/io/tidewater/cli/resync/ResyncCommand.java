package io.tidewater.cli.resync;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.tidewater.cli.connect.Cluster;
import io.tidewater.cli.connect.Deployment;
import io.tidewater.cli.connect.Settings;
import io.tidewater.cli.connect.Side;
import io.tidewater.cli.print.BadInput;
import io.tidewater.cli.print.Exit;
import io.tidewater.cli.print.Screen;
import io.tidewater.cli.read.MySqlTables;
import io.tidewater.format.TableName;
import io.tidewater.sink.config.SinkConfig;
import io.tidewater.source.config.SourceConfig;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * Adds tables to the source's {@code recopy.tables}, and wakes a sink that had stopped for them.
 */
@Command(
    name = "resync",
    description = "Copies tables again. Readers see the old rows until a new copy is whole.")
public final class ResyncCommand implements Callable<Integer> {
  private static final String SETTING = "recopy.tables";

  record Report(List<String> tables, String recopyTables) {}

  @Mixin Deployment deployment = new Deployment();
  @Mixin Screen screen = new Screen();

  @Parameters(paramLabel = "TABLE", arity = "1..*", description = "As database.table.")
  List<String> typed = List.of();

  @Override
  public Integer call() {
    Cluster cluster =
        deployment
            .cluster()
            .orElseThrow(() ->
                new BadInput(
                    "Give --connect URL, since this changes the source's config. On a"
                        + " standalone worker you can also add the table to "
                        + SETTING
                        + " in the source's file."));
    Settings source =
        deployment.deployed(Side.SOURCE).orElseThrow(() -> deployment.missing(Side.SOURCE));
    Optional<Settings> sink = deployment.deployed(Side.SINK);
    List<TableName> tables;
    // An entry that matches no table would stop the source.
    try (MySqlTables mysql = new MySqlTables(new SourceConfig(source.local()))) {
      tables = mysql.named(typed);
    }
    String entries = entries(source.written().getOrDefault(SETTING, ""), tables, Instant.now());
    cluster.set(source.name(), SETTING, entries);
    cluster.restartTasks(source.name(), true);
    // A task that has paused a table still counts as running.
    sink.ifPresent(
        found -> cluster.restartTasks(found.name(), !SinkConfig.pausesTables(found.written())));
    List<String> names = tables.stream().map(TableName::toString).toList();
    screen.show(
        new Report(names, entries),
        () ->
            "Asked "
                + source.name()
                + " to copy "
                + String.join(", ", names)
                + " again. To follow it, run: tidewater status --watch");
    return Exit.FINE;
  }

  /** A table's earlier entry gives way to its new one, so that the list does not grow. */
  static String entries(String old, List<TableName> tables, Instant now) {
    List<String> patterns = tables.stream().map(table -> literal(table.toString()) + "@").toList();
    return Stream.concat(
            Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(old)
                .filter(entry -> patterns.stream().noneMatch(entry::startsWith)),
            patterns.stream().map(pattern -> pattern + now))
        .collect(joining(","));
  }

  /** Commas, spaces and @ mean something to the list, so {@link Pattern#quote} would not do. */
  private static String literal(String name) {
    return name.codePoints()
        .mapToObj(c ->
            c == '.'
                ? "\\."
                : c == '_' || Character.isLetterOrDigit(c)
                    ? Character.toString(c)
                    : "\\x{" + Integer.toHexString(c) + "}")
        .collect(joining());
  }
}
