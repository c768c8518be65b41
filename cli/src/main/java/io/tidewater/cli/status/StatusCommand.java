package io.tidewater.cli.status;

import io.tidewater.cli.connect.Deployment;
import io.tidewater.cli.connect.Settings;
import io.tidewater.cli.connect.Side;
import io.tidewater.cli.print.Exit;
import io.tidewater.cli.print.Faults;
import io.tidewater.cli.print.Screen;
import io.tidewater.cli.read.IcebergTables;
import io.tidewater.cli.read.KafkaTopics;
import io.tidewater.sink.config.SinkConfig;
import io.tidewater.source.config.SourceConfig;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Shows each table's state and lag, once or again and again. */
@Command(name = "status", description = "Shows each table's state, copy progress and lag.")
public final class StatusCommand implements Callable<Integer> {
  @Mixin Deployment deployment = new Deployment();
  @Mixin Screen screen = new Screen();

  @Option(names = "--watch", description = "Show it again every few seconds, until Ctrl-C.")
  boolean watch;

  @Option(
      names = "--max-lag",
      paramLabel = "SECONDS",
      description =
          "The lag that counts as a problem (default: the commit interval and five minutes).")
  @Nullable Long maxLag;

  @Override
  public Integer call() throws InterruptedException {
    Settings source = deployment.require(Side.SOURCE);
    Settings sink = deployment.require(Side.SINK);
    SourceConfig sourceConfig = source.forTopics();
    SinkConfig sinkConfig = new SinkConfig(sink.local());
    Duration limit =
        maxLag != null ? Duration.ofSeconds(maxLag) : sinkConfig.commitInterval().plusMinutes(5);
    try (KafkaTopics topics = new KafkaTopics(sourceConfig.historyClient("consumer"));
        IcebergTables iceberg = new IcebergTables(sinkConfig)) {
      Survey survey = new Survey(topics, sourceConfig.heartbeatTopic(), iceberg, limit);
      Supplier<Overview> look =
          () ->
              survey.take(
                  deployment.cluster().stream()
                      .flatMap(cluster ->
                          Stream.of(source, sink)
                              .flatMap(one -> cluster.parts(one.name()).stream()))
                      .toList());
      if (watch) {
        watch(look);
        return Exit.FINE;
      }
      Overview overview = look.get();
      screen.show(overview, overview::text);
      return overview.problems().isEmpty() ? Exit.FINE : Exit.PROBLEM;
    }
  }

  /** Outlasts an outage, since that is when people watch. */
  private void watch(Supplier<Overview> look) throws InterruptedException {
    while (!screen.isClosed()) {
      Overview overview = orProblem(look);
      screen.clear();
      screen.show(overview, overview::text);
      Thread.sleep(2000);
    }
  }

  private static Overview orProblem(Supplier<Overview> look) {
    try {
      return look.get();
    } catch (RuntimeException e) {
      return new Overview(List.of(), null, List.of(), List.of(Faults.describe(e)));
    }
  }
}
