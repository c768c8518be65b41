package io.tidewater.integration;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import io.tidewater.format.Json;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.pipeline.Pipeline;
import io.tidewater.sandbox.process.Libraries;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Debezium's own MySQL connector, on the same worker and table as a pipeline. */
final class NeighbourDebezium {
  // Older than the source's, because Connect runs the newest version of a class that it finds.
  // Much older ones do not start on Kafka 4.4.
  static final String VERSION = "3.6.1.Final";

  private static final String NAME = "neighbour";

  private final Sandbox sandbox;
  private final Pipeline pipeline;
  private final TableTopic topic;

  /** Deploys the connector. */
  NeighbourDebezium(Sandbox sandbox, Pipeline pipeline, String table) {
    this.sandbox = sandbox;
    this.pipeline = pipeline;
    String fullName = pipeline.database() + "." + table;
    this.topic = new TableTopic(sandbox.broker(), NAME + "." + fullName);
    Map<String, String> config =
        new HashMap<>(
            Maps.filterKeys(
                sandbox.sourceConfig(), key -> key.matches("(database|schema\\.history)\\..*")));
    config.put("connector.class", "io.debezium.connector.mysql.MySqlConnector");
    config.put("database.user", MySqlServer.ADMIN);
    config.put("database.password", "");
    config.put("database.server.id", "4242");
    config.put("table.include.list", fullName);
    config.put("tombstones.on.delete", "false");
    config.put("topic.prefix", NAME);
    config.put("schema.history.internal.kafka.topic", NAME + "-history");
    sandbox.connect().put(NAME, config);
  }

  /** Fills a plugin's folder with its JARs. */
  static Path install(Path folder) throws IOException {
    return Libraries.plugin(
        folder, "debezium", List.of("io.debezium:debezium-connector-mysql:" + VERSION));
  }

  /** Waits for an event of that operation, such as {@code r} or {@code u}, and returns it. */
  JsonNode awaitEvent(String operation) {
    pipeline.await("Debezium to send '" + operation + "'", () -> event(operation).isPresent());
    return event(operation).orElseThrow();
  }

  private Optional<JsonNode> event(String operation) {
    sandbox
        .connect()
        .failure(NAME)
        .ifPresent(trace -> {
          throw new AssertionError("Debezium failed: " + trace);
        });
    return topic.read(0).stream()
        .map(value -> Json.read(new String(value, UTF_8), JsonNode.class).path("payload"))
        .filter(event -> event.path("op").asText().equals(operation))
        .findFirst();
  }
}
