package io.tidewater.sink.validation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.tidewater.format.Finding;
import io.tidewater.sink.IcebergSinkTask;
import io.tidewater.sink.config.SinkConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SinkChecksTest {
  private static final String ASSIGNOR = "consumer.override.partition.assignment.strategy";

  private record Reply(int status, String body) {}

  private final Map<String, Reply> replies =
      new ConcurrentHashMap<>(
          Map.of(
              "/v1/config", new Reply(200, "{\"defaults\": {}, \"overrides\": {}}"),
              "/v1/namespaces", new Reply(200, "{\"namespaces\": []}")));
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final Map<String, String> settings = new HashMap<>();
  private HttpServer catalog;

  @BeforeEach
  void start() throws IOException {
    catalog = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    catalog.createContext(
        "/",
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          requests.add(exchange.getRequestMethod() + " " + path);
          Reply reply = replies.get(path);
          exchange.sendResponseHeaders(reply.status, 0);
          exchange.getResponseBody().write(reply.body.getBytes(UTF_8));
          exchange.close();
        });
    catalog.start();
    settings.put("iceberg.catalog.uri", "http://127.0.0.1:" + catalog.getAddress().getPort());
    settings.put("iceberg.catalog.token", "hunter2");
    settings.put("topics.regex", "tidewater\\..*");
    settings.put("value.converter", "ByteArrayConverter");
    settings.put("tasks.max", "2");
    settings.put(ASSIGNOR, "org.apache.kafka.clients.consumer.RoundRobinAssignor");
  }

  @AfterEach
  void stop() {
    catalog.stop(0);
  }

  @Test
  void aGoodConfigHasNoFindingAndOnlyReads() {
    settings.putAll(Map.of("iceberg.catalog.ref", "main", "iceberg.hadoop.fs.x", "y"));

    assertThat(SinkChecks.run(settings)).isEmpty();
    assertThat(requests).containsExactly("GET /v1/config", "GET /v1/namespaces");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          iceberg.catalog.uri       | catalog:8181 | ERROR   | https://
          iceberg.catalog.uri       | ''           | ERROR   | snowflake.account
          iceberg.catalog.type      | horizon      | ERROR   | Unknown catalog type: horizon
          iceberg.catalog.warehuose | w            | ERROR   | Did you mean iceberg.catalog.warehouse?
          commit.intervall.ms       | 1            | ERROR   | Did you mean commit.interval.ms?
          iceberg.control.topic     | t            | WARNING | no effect
          topics.regex              | *            | ERROR   | no regular expression
          topics.regex              | tidewater.*  | WARNING | history
          consumer.override.partition.assignment.strategy | ''  | WARNING | CooperativeStickyAssignor
          consumer.override.partition.assignment.strategy | a.RangeAssignor, a.StickyAssignor | ERROR | first task
          """)
  void aDoubtfulSettingIsNamed(String name, String value, Finding.Severity severity, String text) {
    settings.put(name, value);
    assertOnly(name, severity, text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /v1/config     | 401 | {}            | iceberg.catalog.token | ERROR   | login's rights
          /v1/config     | 200 | <html></html> | iceberg.catalog.uri   | ERROR   | before /v1/config
          /v1/config     | 404 | Not found     | iceberg.catalog.uri   | ERROR   | before /v1/config
          /v1/config     | 500 | {}            | iceberg.catalog.uri   | UNCHECKED | failing just now
          /v1/config     | 400 | {}            | iceberg.catalog.uri   | ERROR   | the part before
          /v1/namespaces | 401 | {}            | iceberg.catalog.token | ERROR   | refused the login
          /v1/namespaces | 403 | {}            | iceberg.catalog.token | WARNING | rights
          """)
  void onlyARefusalThatWouldStopTheSinkIsAnError(
      String path, int status, String body, String name, Finding.Severity severity, String text) {
    replies.put(path, new Reply(status, body));
    assertOnly(name, severity, text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \r\n", "(", "-1"})
  void nonsenseInEverySettingIsReportedAndNotThrown(String value) {
    SinkConfig.DEFINITION.names().forEach(name -> settings.put(name, value));
    settings.put("iceberg.catalog.uri", null);

    assertThat(SinkChecks.run(settings))
        .extracting(Finding::setting)
        .contains("commit.interval.ms", "iceberg.catalog.uri");
  }

  @Test
  void aTaskDoesNotStartIfConnectWouldPassOverErrors() {
    settings.put("errors.tolerance", "all");

    assertThatThrownBy(() -> new IcebergSinkTask().start(settings))
        .hasMessageContainingAll("errors.tolerance", "must be none");
  }

  private void assertOnly(String name, Finding.Severity severity, String text) {
    assertThat(SinkChecks.run(settings))
        .singleElement()
        .returns(name, Finding::setting)
        .returns(severity, Finding::severity)
        .extracting(Finding::message)
        .asString()
        .contains(text)
        .doesNotContain("hunter2");
  }
}
