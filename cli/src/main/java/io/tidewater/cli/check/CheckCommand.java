package io.tidewater.cli.check;

import static java.util.stream.Collectors.joining;

import io.tidewater.cli.connect.Deployment;
import io.tidewater.cli.connect.Settings;
import io.tidewater.cli.connect.Side;
import io.tidewater.cli.print.BadInput;
import io.tidewater.cli.print.Exit;
import io.tidewater.cli.print.Faults;
import io.tidewater.cli.print.Screen;
import io.tidewater.cli.print.Texts;
import io.tidewater.cli.read.MySqlTables;
import io.tidewater.format.Finding;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.sink.config.SinkConfig;
import io.tidewater.sink.tables.TableRules;
import io.tidewater.sink.validation.SinkChecks;
import io.tidewater.source.config.SourceConfig;
import io.tidewater.source.copy.Database;
import io.tidewater.source.validation.SourceChecks;
import io.tidewater.source.value.RowMapping;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Finds what is wrong with a pipeline's configs, and previews its tables. */
@Command(
    name = "check",
    description =
        "Tests the configs against the real servers, and shows what each table will become. Writes"
            + " nothing.")
public final class CheckCommand implements Callable<Integer> {
  record Remark(String connector, String severity, String setting, String message) {}

  record Report(boolean ok, List<Remark> findings, List<Preview> tables) {}

  @Mixin Deployment deployment = new Deployment();
  @Mixin Screen screen = new Screen();

  @Parameters(paramLabel = "TABLE", description = "The tables to preview (default: all).")
  List<String> tables = List.of();

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "Rows to show of each table, up to 100 (default: 3).")
  int rows = 3;

  private final Set<Remark> remarks = new LinkedHashSet<>();

  @Override
  public Integer call() {
    if (rows < 0 || rows > 100) {
      throw new BadInput("--rows must be from 0 to 100");
    }
    Optional<Settings> source = deployment.find(Side.SOURCE);
    Optional<Settings> sink = deployment.find(Side.SINK);
    if (source.isEmpty() && sink.isEmpty()) {
      throw deployment.missing(Side.SOURCE);
    }
    boolean readable = source.map(found -> validate(found, SourceChecks::run)).orElse(false);
    sink.ifPresent(found -> validate(found, SinkChecks::run));
    List<Preview> previews = readable ? dryRun(source.orElseThrow(), sink) : List.of();
    Report report =
        new Report(count("error") + count("unchecked") == 0, List.copyOf(remarks), previews);
    screen.show(
        report,
        () -> text(report, source.isEmpty() ? Side.SOURCE : sink.isEmpty() ? Side.SINK : null));
    return report.ok ? Exit.FINE : count("error") > 0 ? Exit.PROBLEM : Exit.NO_ANSWER;
  }

  /** Returns whether the config works from this machine. */
  private boolean validate(Settings settings, Function<Map<String, String>, List<Finding>> checks) {
    List<Finding> local = checks.apply(settings.local());
    local.forEach(finding -> note(settings, finding, ""));
    List<String> faulty =
        local.stream().filter(CheckCommand::isError).map(Finding::setting).toList();
    for (Finding finding :
        deployment.cluster().map(cluster -> cluster.validate(settings)).orElse(List.of())) {
      if (!faulty.contains(finding.setting())) {
        note(settings, finding, "On the worker: ");
      }
    }
    return faulty.isEmpty();
  }

  private List<Preview> dryRun(Settings source, Optional<Settings> sink) {
    SourceConfig config = new SourceConfig(source.local());
    Map<String, String> sinkConfig = sink.map(Settings::local).orElse(Map.of());
    // With a mistake in the sink's settings, which is reported, the tables are shown as under the
    // defaults.
    TableRules rules =
        SinkConfig.tableRules(
            remarks.stream()
                    .anyMatch(remark ->
                        remark.severity.equals("error")
                            && remark.setting.startsWith("iceberg.table"))
                ? Map.of()
                : sinkConfig);
    List<Preview> previews = new ArrayList<>();
    try (MySqlTables mysql = new MySqlTables(config)) {
      Fit fit = new Fit(config, mysql.captured(), rules);
      sink.ifPresent(found ->
          fit.problems(source.local(), sinkConfig).forEach(finding -> note(found, finding, "")));
      for (TableName table : mysql.named(tables)) {
        screen.note(() -> "Reading " + table);
        try {
          RowMapping mapping = mysql.mapping(table);
          previews.add(Preview.of(mapping, fit.topic(table), rules, mysql.sample(mapping, rows)));
        } catch (ReplicationException | Database.Busy e) {
          note(
              source,
              Finding.error(
                  "table.include.list",
                  e instanceof Database.Busy
                      ? "Cannot read " + table + ": " + e.getMessage()
                      : Faults.describe(e)),
              "");
        }
      }
    }
    return previews;
  }

  private void note(Settings settings, Finding finding, String prefix) {
    remarks.add(
        new Remark(
            settings.name(),
            finding.severity().name().toLowerCase(Locale.ROOT),
            finding.setting(),
            prefix + finding.message()));
  }

  private static boolean isError(Finding finding) {
    return finding.severity() == Finding.Severity.ERROR;
  }

  private long count(String severity) {
    return remarks.stream().filter(remark -> remark.severity.equals(severity)).count();
  }

  private String text(Report report, @Nullable Side unchecked) {
    String summary =
        "%s, %s, %s.%s"
            .formatted(
                Texts.count(report.tables.size(), "table"),
                Texts.count(count("error"), "error"),
                Texts.count(count("warning"), "warning")
                    + (count("unchecked") == 0
                        ? ""
                        : ", " + Texts.count(count("unchecked"), "server") + " unchecked"),
                unchecked == null
                    ? ""
                    : " The " + unchecked + " was not checked: give --" + unchecked + ".");
    return Stream.of(
            report.tables.stream().map(Preview::text),
            report.findings.stream()
                .map(remark ->
                    "%s in %s, %s:\n  %s"
                        .formatted(
                            remark.severity.toUpperCase(Locale.ROOT),
                            remark.connector,
                            remark.setting,
                            remark.message)),
            Stream.of(summary))
        .flatMap(part -> part)
        .collect(joining("\n\n"));
  }
}
