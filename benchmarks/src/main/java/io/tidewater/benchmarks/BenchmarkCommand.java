package io.tidewater.benchmarks;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import io.tidewater.sandbox.Checkout;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.command.Main;
import io.tidewater.sandbox.command.StackOptions;
import io.tidewater.sandbox.kafka.Worker;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Copies a large table, then replays a backlog of changes to it, and prints both rates. */
@Command(
    name = "tidewater benchmark",
    description = "Measures the rates of the copy and of the change stream.",
    showDefaultValues = true)
public final class BenchmarkCommand implements Callable<Integer> {
  @Option(names = "--dir", paramLabel = "DIR", description = "Where data and logs go.")
  Path directory = Checkout.find().root().resolve("target/benchmark");

  @Option(names = "--rows", paramLabel = "N", description = "Rows to copy.")
  long rows = 3_000_000;

  @Option(
      names = "--changes",
      paramLabel = "N",
      description = "Rows to insert, update or delete afterwards.")
  long changes = 1_500_000;

  @Option(
      names = "--source",
      paramLabel = "KEY=VALUE",
      description = "A setting of the source.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  Map<String, String> source = new HashMap<>();

  @Option(
      names = "--sink",
      paramLabel = "KEY=VALUE",
      description = "A setting of the sink, such as commit.interval.ms=1000.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  Map<String, String> sink = new HashMap<>();

  @Mixin StackOptions stack = new StackOptions();

  public static void main(String[] args) {
    System.exit(Main.run(new BenchmarkCommand(), args));
  }

  @Override
  public Integer call() throws IOException {
    checkArgument(rows > 0 && changes > 0, "Cannot measure: --rows and --changes must be above 0");
    try (Sandbox sandbox = stack.start(directory);
        Pipeline pipeline = new Pipeline(sandbox, "bench").patience(Duration.ofHours(1))) {
      source.forEach(pipeline::source);
      sink.forEach(pipeline::sink);
      Orders orders = new Orders(pipeline.session());

      System.out.printf(Locale.ROOT, "Loading %,d rows into MySQL%n", rows);
      orders.load(rows);
      measure("Copy", rows, sandbox.worker(), pipeline, pipeline::deploy, this::holdsAllRows);

      pipeline.stopSource();
      System.out.printf(Locale.ROOT, "Changing %,d rows while the source is stopped%n", changes);
      long changed = orders.change(changes);
      measure(
          "Changes",
          changed,
          sandbox.worker(),
          pipeline,
          pipeline::resumeSource,
          table -> holdsKey(table, orders.lastId()));
      System.out.println("After each phase, the count and sums in Iceberg equalled MySQL's.");
    }
    return CommandLine.ExitCode.OK;
  }

  private static void measure(
      String phase,
      long count,
      Worker worker,
      Pipeline pipeline,
      Runnable start,
      Predicate<Table> done) {
    Duration cpuBefore = worker.cpuTime();
    Stopwatch watch = Stopwatch.createStarted();
    start.run();
    pipeline.await("the last commit", () -> pipeline.table(Orders.TABLE).filter(done).isPresent());
    double seconds = watch.elapsed().toMillis() / 1e3;
    double cpuSeconds = worker.cpuTime().minus(cpuBefore).toMillis() / 1e3;

    Totals expected = Totals.inMySql(pipeline.session());
    Totals actual = Totals.inIceberg(pipeline.table(Orders.TABLE).orElseThrow());
    checkState(
        actual.equals(expected),
        "%s went wrong: MySQL has %s, Iceberg has %s",
        phase,
        expected,
        actual);
    System.out.printf(
        Locale.ROOT,
        "%s: %,d rows in %.1f s, %,.0f a second; worker CPU %.1f s%n",
        phase,
        count,
        seconds,
        count / seconds,
        cpuSeconds);
  }

  // Both tests of the end read metadata only, so that they take no CPU from what is measured.
  private boolean holdsAllRows(Table table) {
    Snapshot snapshot = table.currentSnapshot();
    return snapshot != null
        && Long.parseLong(snapshot.summary().getOrDefault(SnapshotSummary.TOTAL_RECORDS_PROP, "0"))
            >= rows;
  }

  private static boolean holdsKey(Table table, long id) {
    try (CloseableIterable<FileScanTask> files =
        table.newScan().filter(Expressions.greaterThanOrEqual("id", id)).planFiles()) {
      return !Iterables.isEmpty(files);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
