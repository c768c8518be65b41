package io.tidewater.trials.live;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;

/** Questions about tokens, storage credentials and rate limits. No answer quotes a secret. */
final class AccessProbes {
  private static final int BURST = 32;

  private final Connection connection;
  private final TableIdentifier table;

  AccessProbes(Connection connection, Scratch scratch) {
    this.connection = connection;
    this.table = scratch.newName("");
    scratch.create(table, Scratch.SCHEMA, Map.of());
  }

  /** To be run one by one, and last: the burst may get later calls refused. */
  List<Probe> all() {
    return List.of(
        new Probe("Keys of the vended credentials", () -> storageConfig().keySet().toString()),
        new Probe("A refresh endpoint in a loaded table", this::refreshEndpoint),
        new Probe("Life of the vended credentials", this::life),
        new Probe(BURST + " loads at once", this::burst),
        new Probe("Renewal by token exchange", () -> "status " + connection.exchangeToken()));
  }

  private Map<String, String> storageConfig() throws IOException {
    HttpResponse<String> reply = connection.load(table).join();
    checkState(reply.statusCode() == 200, "The load had status %s", reply.statusCode());
    Map<String, String> config = new TreeMap<>();
    for (JsonNode part : new ObjectMapper().readTree(reply.body()).findValues("config")) {
      part.properties().forEach(entry -> config.put(entry.getKey(), entry.getValue().asText()));
    }
    return config;
  }

  private String refreshEndpoint() throws IOException {
    return storageConfig().keySet().stream()
        .filter(key -> key.endsWith("refresh-credentials-endpoint"))
        .findFirst()
        .map(key -> "advertised as " + key)
        .orElse("not advertised");
  }

  private String life() throws IOException {
    return storageConfig().entrySet().stream()
        .filter(entry -> entry.getKey().contains("expir") && entry.getValue().matches("\\d{1,18}"))
        .findFirst()
        .map(entry -> Instant.ofEpochMilli(Long.parseLong(entry.getValue())))
        .map(expiry -> Duration.between(Instant.now(), expiry).toMinutes() + " minutes left")
        .orElse("no expiry is given");
  }

  private String burst() {
    List<CompletableFuture<HttpResponse<String>>> loads =
        Stream.generate(() -> connection.load(table)).limit(BURST).toList();
    Multiset<Integer> statuses = TreeMultiset.create();
    loads.forEach(load -> statuses.add(load.join().statusCode()));
    return "statuses " + statuses;
  }
}
