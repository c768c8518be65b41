package io.tidewater.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.tools.attach.VirtualMachine;
import io.prometheus.jmx.JavaAgent;
import io.tidewater.format.Json;
import io.tidewater.sandbox.kafka.Worker;
import io.tidewater.sandbox.process.ChildProcess;
import io.tidewater.sandbox.process.Loopback;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Prometheus and the JMX exporter on a worker, with the settings and rules of docker/. */
final class Prometheus implements AutoCloseable {
  private final int port = Loopback.freePort();
  private final ChildProcess process;

  Prometheus(Worker worker, Path folder) throws Exception {
    Path program = DockerFiles.program("prometheus");
    String exporter = Loopback.HOST + ":" + Loopback.freePort();
    // A worker that is already running saves the start of another sandbox.
    VirtualMachine jvm =
        VirtualMachine.attach(worker.attribute("java.lang:type=Runtime", "Pid").get(0));
    try {
      jvm.loadAgent(
          exporterJar().toString(), exporter + ":" + DockerFiles.path("connect/jmx-exporter.yaml"));
    } finally {
      jvm.detach();
    }
    Files.copy(DockerFiles.path("prometheus/alerts.yml"), folder.resolve("alerts.yml"));
    Path settings =
        Files.writeString(
            folder.resolve("prometheus.yml"),
            DockerFiles.read("prometheus/prometheus.yml")
                .replace("connect:9404", exporter)
                .replace("10s", "1s"));
    process =
        ChildProcess.start(
            "Prometheus",
            List.of(
                program.toString(),
                "--config.file=" + settings,
                "--storage.tsdb.path=" + folder.resolve("data"),
                "--web.listen-address=" + Loopback.HOST + ":" + port),
            Map.of(),
            folder.resolve("prometheus.log"));
  }

  static Path exporterJar() throws URISyntaxException {
    return Path.of(JavaAgent.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  void awaitReady() {
    process.awaitReady(() -> {
      try {
        return !query("up == 1").isEmpty();
      } catch (UncheckedIOException starting) {
        return false;
      }
    });
  }

  /** The series that an expression has now. */
  JsonNode query(String expression) {
    return get("query?query=" + URLEncoder.encode(expression, UTF_8)).path("result");
  }

  /** The value of an expression's one series, or NaN if it has none or several. */
  double value(String expression) {
    JsonNode series = query(expression);
    return series.size() == 1 ? Double.parseDouble(series.at("/0/value/1").asText()) : Double.NaN;
  }

  JsonNode get(String path) {
    URI uri = URI.create("http://%s:%s/api/v1/%s".formatted(Loopback.HOST, port, path));
    try (InputStream in = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      JsonNode reply = Json.read(new String(in.readAllBytes(), UTF_8), JsonNode.class);
      assertThat(reply.path("status").asText()).as(path).isEqualTo("success");
      return reply.path("data");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.close();
  }
}
