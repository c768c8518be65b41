package io.tidewater.cli.tail;

import io.tidewater.cli.connect.Deployment;
import io.tidewater.cli.connect.Side;
import io.tidewater.cli.print.BadInput;
import io.tidewater.cli.print.Exit;
import io.tidewater.cli.print.Screen;
import io.tidewater.cli.read.KafkaTopics;
import io.tidewater.format.Json;
import io.tidewater.source.config.SourceConfig;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints the end of a topic. */
@Command(
    name = "tail",
    description = "Prints the last records of a table's topic, as a line of JSON for each change.")
public final class TailCommand implements Callable<Integer> {
  @Mixin Deployment deployment = new Deployment();
  @Mixin Screen screen = new Screen();

  @Parameters(paramLabel = "TOPIC", description = "A table's topic, or the heartbeat topic.")
  String topic = "";

  @Option(
      names = {"-n", "--records"},
      paramLabel = "N",
      description = "How many records (default: 10). One can hold thousands of changes.")
  long records = 10;

  @Option(
      names = "--from",
      paramLabel = "OFFSET",
      description = "Start at this offset instead. 0 is the beginning.")
  @Nullable Long from;

  @Option(
      names = {"-f", "--follow"},
      description = "Wait for new records, until Ctrl-C.")
  boolean follow;

  @Override
  public Integer call() throws InterruptedException {
    SourceConfig source = deployment.require(Side.SOURCE).forTopics();
    try (KafkaTopics topics = new KafkaTopics(source.historyClient("consumer"))) {
      String name = find(topics, source);
      Lines lines = new Lines(line -> screen.line(Json.write(line)));
      long end = topics.end(name);
      long next = Math.max(0, from != null ? from : end - records);
      while (!screen.isClosed()) {
        topics.read(
            name,
            next,
            end,
            record -> {
              KafkaTopics.content(record)
                  .ifPresent(content -> lines.print(record.offset(), content));
              return !screen.isClosed();
            });
        if (!follow) {
          break;
        }
        Thread.sleep(250);
        next = Math.max(next, end);
        end = topics.end(name);
      }
    }
    return Exit.FINE;
  }

  private String find(KafkaTopics topics, SourceConfig source) {
    return Stream.of(topic.strip(), source.topicPrefix() + "." + topic.strip())
        .filter(name -> name.matches("[\\w.-]{3,249}") && topics.exists(name))
        .findFirst()
        .orElseThrow(() ->
            new BadInput(
                "Kafka has no topic " + topic + ". tidewater check shows each table's topic"));
  }
}
