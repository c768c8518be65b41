package io.tidewater.sandbox.kafka;

import com.google.common.util.concurrent.Futures;
import io.tidewater.sandbox.process.ChildProcess;
import io.tidewater.sandbox.process.Loopback;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;

/** A Kafka cluster of one node, in its own JVM, which can be killed and started again. */
public final class Broker implements AutoCloseable {
  // A broker mostly moves bytes, so the optimising compiler would cost more than it saves.
  private static final List<String> JVM_OPTIONS =
      List.of("-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

  private final int port = Loopback.freePort();
  private final KafkaJvm jvm;
  private final Path data;
  private final Path log;
  private final String config;
  private ChildProcess process;

  /** Formats the storage and starts the broker, without waiting for it. */
  public Broker(KafkaJvm jvm, Path data, Path log) throws IOException {
    this.jvm = jvm;
    this.data = data;
    this.log = log;
    String controller = Loopback.HOST + ":" + Loopback.freePort();
    this.config =
        jvm.configFile(
            "broker.properties",
            Map.of(
                "listeners", "PLAINTEXT://" + address() + ",CONTROLLER://" + controller,
                "controller.quorum.voters", "1@" + controller,
                "log.dirs", data.toString()));
    ChildProcess.run(
        "Kafka's storage tool",
        jvm.command(
            JVM_OPTIONS,
            "kafka.tools.StorageTool",
            "format",
            "--config",
            config,
            "--cluster-id=" + Uuid.randomUuid()),
        log);
    process =
        ChildProcess.start(
            "The Kafka broker", jvm.command(JVM_OPTIONS, "kafka.Kafka", config), Map.of(), log);
  }

  public void awaitReady() {
    process.awaitReady(() -> Loopback.answers(port));
  }

  /** Sends SIGKILL and waits for the end. What the broker wrote stays in the kernel's cache. */
  public void kill() {
    process.close();
  }

  /** Starts a new JVM on the same port and data, killing the old one if need be, and waits. */
  public void start() {
    kill();
    // The controller refuses the new broker until the session of the killed one has ended.
    List<String> command =
        jvm.command(
            JVM_OPTIONS,
            "kafka.Kafka",
            config,
            "--override",
            "broker.session.timeout.ms=6000",
            "--override",
            "broker.heartbeat.interval.ms=500");
    process = ChildProcess.start("The Kafka broker", command, Map.of(), log);
    awaitReady();
  }

  /** The file that holds the first records of a topic's partition 0. */
  public Path firstSegment(String topic) {
    return data.resolve(topic + "-0").resolve("0".repeat(20) + ".log");
  }

  /** The bootstrap server, as {@code host:port}. */
  public String address() {
    return Loopback.HOST + ":" + port;
  }

  /** A new admin client, which the caller closes. */
  public Admin admin() {
    return Admin.create(Map.<String, Object>of("bootstrap.servers", address()));
  }

  /** Deletes the topics whose names match. */
  public void deleteTopics(Predicate<String> matches) {
    try (Admin admin = admin()) {
      List<String> topics =
          admin.listTopics().names().toCompletionStage().toCompletableFuture().join().stream()
              .filter(matches)
              .toList();
      Futures.getUnchecked(admin.deleteTopics(topics).all());
    }
  }

  @Override
  public void close() {
    kill();
  }
}
