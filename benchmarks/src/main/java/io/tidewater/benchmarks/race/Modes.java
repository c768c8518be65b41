package io.tidewater.benchmarks.race;

import com.google.common.collect.ImmutableMap;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.pipeline.Pipeline;
import io.tidewater.sink.stream.Progress;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Table;

/**
 * Gives one table's copy and backlog to Tidewater in each of its modes and formats, and compares
 * each with the default.
 */
public final class Modes {
  private static final String DEFAULT = "default";
  private static final String WARM_UP = "warmup";

  private record Mode(String name, Map<String, String> source, Map<String, String> sink) {
    boolean polls() {
      return source.containsKey("sync.mode");
    }
  }

  private final Sandbox sandbox;
  private final Pipeline pipeline;
  private final String table;
  private final Meter meter;
  private final List<Mode> modes;

  /**
   * The default comes twice: the first time only warms the worker, which would otherwise flatter
   * the others.
   */
  public Modes(Sandbox sandbox, Pipeline pipeline, String table, Meter meter, String only) {
    this.sandbox = sandbox;
    this.pipeline = pipeline;
    this.table = table;
    this.meter = meter;
    Map<String, String> json = StockTopic.converters();
    this.modes =
        Stream.of(
                new Mode(WARM_UP, Map.of(), Map.of()),
                new Mode(DEFAULT, Map.of(), Map.of()),
                ofSink("format3", "auto-create-props.format-version", "3"),
                ofSink("softdelete", "write-mode", "soft-delete"),
                ofSink("history", "write-mode", "history"),
                ofSink("append", "write-mode", "append"),
                ofSink("partitioned", "partition-by", "month(due)"),
                new Mode("refresh", Map.of("sync.mode", "full-refresh"), Map.of()),
                new Mode(
                    "cursor",
                    Map.of("sync.mode", "cursor", "sync.cursor.column", "changed"),
                    Map.of()),
                new Mode(
                    "debezium",
                    ImmutableMap.<String, String>builder()
                        .putAll(json)
                        .put("record.format", "debezium")
                        .putAll(StockTopic.PRODUCER)
                        .build(),
                    json))
            .filter(mode ->
                mode.name.matches(only) || mode.name.equals(DEFAULT) || mode.name.equals(WARM_UP))
            .toList();
  }

  public void copy(long rows) {
    run(
        "Copy",
        rows,
        modes,
        mode -> {
          Map<String, String> source = new HashMap<>(pipeline.sourceConfig());
          source.putAll(mode.source);
          source.put("topic.prefix", mode.name);
          Map<String, String> sink = new HashMap<>(pipeline.sinkConfig());
          sink.putAll(mode.sink);
          sink.putAll(
              Map.of(
                  "topics.regex",
                  mode.name + "\\..*",
                  "iceberg.tables.name",
                  pipeline.database() + "." + mode.name + "_{table}"));
          sandbox.connect().put(mode.name + "-source", source);
          sandbox.connect().put(mode.name + "-sink", sink);
          await(mode, progress -> progress.phase() == Progress.Phase.LIVE);
        });
    check(modes.stream().filter(Mode::polls).toList());
  }

  public void backlog(long changes) {
    String server = Gtids.server(pipeline.session());
    long last = Gtids.last(pipeline.session());
    List<Mode> streaming = modes.stream().filter(mode -> !mode.polls()).toList();
    run(
        "Backlog",
        changes,
        streaming,
        mode -> {
          sandbox.connect().resume(mode.name + "-source");
          await(mode, progress -> progress.position().contains(server, last));
        });
    check(streaming.subList(1, streaming.size()));
    System.out.println("  tidewater verify finds each table equal to MySQL's.");
  }

  private static Mode ofSink(String name, String setting, String value) {
    return new Mode(name, Map.of(), Map.of("iceberg.tables." + setting, value));
  }

  private void run(String phase, long rows, List<Mode> chosen, Consumer<Mode> work) {
    System.out.println("  " + phase);
    double base = 0;
    for (Mode mode : chosen) {
      Quiet.await(sandbox, pipeline);
      Meter.Reading reading = meter.measure(phase + " " + mode.name, rows, () -> work.accept(mode));
      sandbox.connect().stop(mode.name + "-source");
      base = mode.name.equals(DEFAULT) ? reading.rate() : base;
      if (base > 0) {
        System.out.printf(
            Locale.ROOT,
            "    %-11s %s %5.2f times the default%n",
            mode.name,
            reading,
            reading.rate() / base);
      }
    }
  }

  private void check(List<Mode> chosen) {
    chosen.forEach(mode -> Race.verify(sandbox, mode.name + "-source", mode.name + "-sink"));
  }

  private void await(Mode mode, Predicate<Progress> reached) {
    Finish.await(
        sandbox,
        List.of(mode.name + "-source", mode.name + "-sink"),
        () ->
            pipeline
                .table(mode.name + "_" + table)
                .map(Table::currentSnapshot)
                .map(Gtids::progress)
                .filter(reached)
                .isPresent());
  }
}
