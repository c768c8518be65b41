package io.tidewater.benchmarks;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.tidewater.benchmarks.limits.Freshness;
import io.tidewater.benchmarks.limits.ManyCommits;
import io.tidewater.benchmarks.limits.ManyKeys;
import io.tidewater.benchmarks.race.Meter;
import io.tidewater.benchmarks.race.Modes;
import io.tidewater.benchmarks.race.Race;
import io.tidewater.benchmarks.race.StockTopic;
import io.tidewater.benchmarks.tables.Rows;
import io.tidewater.benchmarks.tables.Shape;
import io.tidewater.benchmarks.tables.Sysbench;
import io.tidewater.sandbox.Checkout;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.SandboxOptions;
import io.tidewater.sandbox.command.Main;
import io.tidewater.sandbox.compare.Digests;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs each piece of work in a new sandbox, and prints what it measured. */
@Command(
    name = "tidewater bench",
    description = "Times Tidewater beside Debezium with Apache's Iceberg sink.",
    mixinStandardHelpOptions = true)
public final class BenchCommand implements Callable<Integer> {
  private static final String TABLE = "t";

  @Parameters(
      paramLabel = "WORK",
      description = "Any of ${COMPLETION-CANDIDATES}, in any case (default: all).")
  List<Work> works = List.of(Work.values());

  @Option(names = "--dir", paramLabel = "DIR", description = "Where data, logs and profiles go.")
  Path directory = Checkout.find().root().resolve("target/bench");

  @Option(names = "--scale", paramLabel = "FACTOR", description = "Multiplies all sizes.")
  double scale = 1;

  @Option(names = "--alone", description = "Leave the peer out.")
  boolean alone;

  @Option(
      names = "--profile",
      description = "Leave a flight recording of the worker for each phase.")
  boolean profile;

  @Option(names = "--source", paramLabel = "KEY=VALUE", description = "A setting of our source.")
  Map<String, String> source = new HashMap<>();

  @Option(names = "--sink", paramLabel = "KEY=VALUE", description = "A setting of our sink.")
  Map<String, String> sink = new HashMap<>();

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "For modes: those to time beside the default.")
  String only = ".*";

  public static void main(String[] args) {
    System.exit(Main.run(new BenchCommand(), args));
  }

  @Override
  public Integer call() throws IOException {
    checkArgument(scale > 0, "Cannot measure: --scale must be above 0");
    for (Work work : works) {
      SandboxOptions options =
          SandboxOptions.in(directory.resolve(work.name().toLowerCase(Locale.ROOT)))
              .withStorage(SandboxOptions.Storage.S3)
              .withCatalog(SandboxOptions.CatalogKind.PLAIN);
      System.out.println(work);
      switch (work) {
        case ORDERS -> race(options, Shape.orders(), 5_000_000, 2_000_000, 1_000_000);
        case SYSBENCH -> sysbench(options);
        case UUID -> race(options, Shape.uuidKeys(), 5_000_000, 2_000_000, 0);
        case WIDE -> race(options, Shape.wide(), 300_000, 150_000, 0);
        case JSON -> race(options, Shape.documents(), 150_000, 75_000, 0);
        case READINGS -> race(options, Shape.readings(), 3_000_000, 1_500_000, 0);
        case MESSAGES -> race(options, Shape.messages(), 1_500_000, 750_000, 0);
        case KEYLESS -> race(options, Shape.keyless(), 3_000_000, 1_500_000, 0);
        case MODES -> modes(options);
        case STOCK -> stock(options);
        case UPKEEP -> ManyCommits.measure(options.directory(), (int) size(2_000));
        case FRESHNESS -> freshness(options, 1, size(1_000_000), 5_000, Duration.ofMinutes(1));
        case TABLES ->
            freshness(
                options
                    .withCatalog(SandboxOptions.CatalogKind.HORIZON)
                    .withLatency(Duration.ofSeconds(2)),
                (int) size(500),
                200,
                1_000,
                Duration.ofMinutes(3));
        case HUGE -> huge(options.withWorkerHeap("1g"));
        case INDEX -> ManyKeys.launch(options.directory(), size(5_000_000), size(100_000_000));
      }
    }
    return CommandLine.ExitCode.OK;
  }

  private void race(SandboxOptions options, Shape shape, long rows, long changes, long singles)
      throws IOException {
    run(
        withPeer(options),
        (sandbox, pipeline) -> {
          Rows table = new Rows(pipeline.session(), TABLE, shape);
          table.load(size(rows));
          Race race = new Race(sandbox, pipeline, TABLE, new Meter(sandbox, profile), !alone);
          race.copy(size(rows));
          race.backlog("Backlog, 100 rows a transaction", table.change(size(changes)));
          if (singles > 0) {
            race.backlog("Backlog, one row a transaction", table.changeOneByOne(size(singles)));
          }
          race.check();
        });
  }

  private void modes(SandboxOptions options) throws IOException {
    run(
        options,
        (sandbox, pipeline) -> {
          Rows table = new Rows(pipeline.session(), TABLE, Shape.orders());
          table.load(size(2_000_000));
          Modes modes = new Modes(sandbox, pipeline, TABLE, new Meter(sandbox, profile), only);
          modes.copy(size(2_000_000));
          modes.backlog(table.change(size(1_000_000)));
        });
  }

  private void stock(SandboxOptions options) throws IOException {
    run(
        options.withPlugins(List.of(peerPlugin())),
        (sandbox, pipeline) -> {
          Rows table = new Rows(pipeline.session(), TABLE, Shape.orders());
          table.load(size(300_000));
          new StockTopic(sandbox, pipeline, TABLE, new Meter(sandbox, profile))
              .race(size(300_000), () -> table.change(size(300_000)));
        });
  }

  private void sysbench(SandboxOptions options) throws IOException {
    run(
        withPeer(options),
        (sandbox, pipeline) -> {
          Sysbench table =
              new Sysbench(
                  sandbox.mysql(),
                  pipeline.database(),
                  size(5_000_000),
                  options.directory().resolve("logs/sysbench.log"));
          table.load();
          Race race =
              new Race(sandbox, pipeline, Sysbench.TABLE, new Meter(sandbox, profile), !alone);
          race.copy(table.rows());
          race.backlog("Backlog of oltp_write_only", table.change(size(500_000)));
          race.check();
        });
  }

  private void freshness(
      SandboxOptions options, int tables, long rowsEach, int rate, Duration duration)
      throws IOException {
    run(
        options,
        (sandbox, pipeline) -> {
          Freshness freshness = new Freshness(pipeline, tables, rowsEach);
          Meter meter = new Meter(sandbox, profile);
          System.out.println(
              "  Copy of "
                  + tables
                  + " tables "
                  + meter.measure("Copy", tables * rowsEach, freshness::copy));
          double[] reached = new double[1];
          Meter.Reading reading =
              meter.measure(
                  "Changes",
                  rate * duration.toSeconds(),
                  () -> reached[0] = freshness.write(rate, duration));
          System.out.printf(
              Locale.ROOT,
              "  At %,.0f changes a second: %s; %d MB heap%n",
              reached[0],
              freshness.waits(),
              reading.heapMegabytes());
          for (int i = 0; i < tables; i++) {
            Digests.requireEqual(
                sandbox.mysql(),
                pipeline.database(),
                Freshness.name(i),
                pipeline.table(Freshness.name(i)).orElseThrow());
          }
          System.out.println("  Every cell equals MySQL's.");
        });
  }

  /** The transaction is also a backlog, and its row events alone are larger than the heap. */
  private void huge(SandboxOptions options) throws IOException {
    run(
        options,
        (sandbox, pipeline) -> {
          Rows table = new Rows(pipeline.session(), TABLE, Shape.orders());
          table.load(1);
          Race race = new Race(sandbox, pipeline, TABLE, new Meter(sandbox, profile), false);
          race.copy(1);
          pipeline.execute("BEGIN");
          table.add(size(10_000_000));
          pipeline.execute("COMMIT");
          System.out.printf(
              Locale.ROOT,
              "  The binlog holds %,d MB%n",
              pipeline.session().query("SHOW BINARY LOGS", row -> row.getLong(2)).stream()
                      .mapToLong(bytes -> bytes)
                      .sum()
                  >> 20);
          race.backlog("One transaction", size(10_000_000));
          race.check();
        });
  }

  private SandboxOptions withPeer(SandboxOptions options) {
    return alone ? options : options.withPlugins(List.of(peerPlugin()));
  }

  private static Path peerPlugin() {
    return Checkout.find().root().resolve("benchmarks/peer/target/plugin");
  }

  private void run(SandboxOptions options, BiConsumer<Sandbox, Pipeline> work) throws IOException {
    try (Sandbox sandbox = Sandbox.start(Meter.prepare(options));
        Pipeline pipeline = new Pipeline(sandbox, "bench").patience(Duration.ofHours(1))) {
      pipeline.sink("commit.interval.ms", "5000");
      source.forEach(pipeline::source);
      sink.forEach(pipeline::sink);
      work.accept(sandbox, pipeline);
    }
    // Each piece of work leaves gigabytes.
    MoreFiles.deleteRecursively(
        options.directory().resolve("sandbox-data"), RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private long size(long full) {
    return Math.max(1, Math.round(full * scale));
  }
}
