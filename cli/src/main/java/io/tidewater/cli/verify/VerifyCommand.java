package io.tidewater.cli.verify;

import com.google.common.collect.Sets;
import io.tidewater.cli.connect.Deployment;
import io.tidewater.cli.connect.Side;
import io.tidewater.cli.print.BadInput;
import io.tidewater.cli.print.Exit;
import io.tidewater.cli.print.Screen;
import io.tidewater.cli.read.IcebergTables;
import io.tidewater.cli.read.MySqlTables;
import io.tidewater.format.TableName;
import io.tidewater.sink.config.SinkConfig;
import io.tidewater.source.config.SourceConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Compares tables one after another. */
@Command(
    name = "verify",
    description =
        "Compares every cell of MySQL's tables with Iceberg's, while writes go on. Writes nothing.")
public final class VerifyCommand implements Callable<Integer> {
  record Report(boolean ok, List<Verdict> tables) {}

  @Mixin Deployment deployment = new Deployment();
  @Mixin Screen screen = new Screen();

  @Parameters(paramLabel = "TABLE", description = "The tables to compare (default: all).")
  List<String> tables = List.of();

  @Option(
      names = "--keys",
      paramLabel = "N",
      description = "How many differing keys to show of each table, up to 10,000 (default: 20).")
  int keys = 20;

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      description =
          "How long a connector may take to catch up (default: the commit interval and a minute).")
  @Nullable Long wait;

  @Override
  public Integer call() {
    if (keys < 0 || keys > 10_000) {
      throw new BadInput("--keys must be from 0 to 10,000");
    }
    SourceConfig source = new SourceConfig(deployment.require(Side.SOURCE).local());
    SinkConfig sink = new SinkConfig(deployment.require(Side.SINK).local());
    Duration patience = wait == null ? null : Duration.ofSeconds(wait);
    List<Verdict> verdicts = new ArrayList<>();
    try (MySqlTables mysql = new MySqlTables(source);
        IcebergTables iceberg = new IcebergTables(sink);
        CatchUp catchUp =
            new CatchUp(source, mysql, iceberg, sink.commitInterval(), patience, screen)) {
      Verifier verifier = new Verifier(mysql, iceberg, catchUp, screen, keys);
      Set<TableName> listed = new LinkedHashSet<>(mysql.named(tables));
      Set<TableName> followed = tables.isEmpty() ? Set.copyOf(catchUp.followed()) : Set.of();
      for (TableName table : Sets.union(listed, followed)) {
        Verdict verdict =
            listed.contains(table)
                ? verifier.verify(table)
                : Verdict.without(
                    table,
                    Verdict.UNKNOWN,
                    "The source follows it, but MySQL does not list it to this user.");
        screen.text(verdict.text());
        verdicts.add(verdict);
      }
    }
    if (verdicts.isEmpty()) {
      throw new BadInput(
          "The source captures no table, so there is nothing to compare. Run tidewater check");
    }
    long different = count(verdicts, Verdict.DIFFERENT);
    long unknown = count(verdicts, Verdict.UNKNOWN);
    screen.show(
        new Report(different + unknown == 0, verdicts),
        () ->
            "\n%d equal, %d different, %d unknown."
                    .formatted(count(verdicts, Verdict.EQUAL), different, unknown)
                + (different == 0 ? "" : " To mend a table, run: tidewater resync TABLE"));
    return different > 0 ? Exit.PROBLEM : unknown > 0 ? Exit.NO_ANSWER : Exit.FINE;
  }

  private static long count(List<Verdict> verdicts, String result) {
    return verdicts.stream().filter(verdict -> verdict.result().equals(result)).count();
  }
}
