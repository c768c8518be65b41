package io.tidewater.cli.connect;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.net.UrlEscapers;
import io.tidewater.cli.print.BadInput;
import io.tidewater.format.Finding;
import io.tidewater.format.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A Connect cluster, through its REST API. */
public final class Cluster {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration TIMEOUT = Duration.ofSeconds(100);
  private static final int REBALANCING = 409;
  private static final int TRIES = 20;

  /** A connector or one of its tasks. The cause is empty unless it has failed. */
  public record Part(String name, String state, String cause) {}

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(10))
          .build();
  private final String url;
  private final @Nullable String login;

  /** Takes a bare host and port too, and any URL under /connectors. */
  Cluster(String typed) {
    String text = typed.strip().replaceFirst("/+(connectors([/?].*)?)?$", "");
    try {
      URI uri = new URI(text.contains("://") ? text : "http://" + text);
      if (uri.getHost() == null || !uri.getScheme().matches("(?i)https?")) {
        throw new URISyntaxException("", "");
      }
      this.login = uri.getUserInfo();
      this.url =
          new URI(uri.getScheme(), null, uri.getHost(), uri.getPort(), uri.getPath(), null, null)
              .toString();
    } catch (URISyntaxException e) {
      // Without the text, which may hold a password.
      throw new BadInput("--connect must be a URL such as http://localhost:8083");
    }
  }

  /** By name, the config of each connector. */
  Map<String, Map<String, String>> configs() {
    Map<String, Map<String, String>> configs = new TreeMap<>();
    send("GET", "/connectors?expand=info", null)
        .properties()
        .forEach(one ->
            configs.put(
                one.getKey(), ConnectorFile.flat(one.getValue().at("/info/config"), one.getKey())));
    return configs;
  }

  public List<Part> parts(String connector) {
    JsonNode status = send("GET", "/connectors?expand=status", null).path(connector).path("status");
    List<Part> parts = new ArrayList<>(List.of(part(connector, status.path("connector"))));
    status
        .path("tasks")
        .forEach(task -> parts.add(part(connector + " task " + task.path("id"), task)));
    return parts;
  }

  /** What a worker finds wrong with a config, from where that worker stands. */
  public List<Finding> validate(Settings settings) {
    String type = settings.side().className();
    if (!send("GET", "/connector-plugins", null).findValuesAsText("class").contains(type)) {
      return List.of(
          Finding.error(
              "connector.class",
              "The worker lacks "
                  + type
                  + ". Unpack the "
                  + settings.side()
                  + "'s ZIP into its plugin.path, and restart it."));
    }
    Map<String, String> config = new HashMap<>(settings.written());
    config.put("name", settings.name());
    List<Finding> findings = new ArrayList<>();
    for (JsonNode setting :
        send("PUT", "/connector-plugins/" + type + "/config/validate", config).path("configs")) {
      setting
          .at("/value/errors")
          .forEach(error ->
              findings.add(Finding.error(setting.at("/value/name").asText(), error.asText())));
    }
    return List.copyOf(findings);
  }

  /** Changes one setting, and leaves the others as they are. */
  public void set(String connector, String key, String value) {
    send("PATCH", path(connector) + "/config", Map.of(key, value));
  }

  public void restartTasks(String connector, boolean onlyFailed) {
    send("POST", path(connector) + "/restart?includeTasks=true&onlyFailed=" + onlyFailed, null);
  }

  private static Part part(String name, JsonNode status) {
    // Connect wraps a task's own exception in one that says nothing.
    String cause =
        status
            .path("trace")
            .asText()
            .lines()
            .filter(line -> !line.startsWith("\t") && !line.contains("unrecoverable exception"))
            .map(line -> line.replaceFirst("^(Caused by: )?[\\w.$]+: ", ""))
            .findFirst()
            .orElse("");
    return new Part(name, status.path("state").asText("ABSENT").toLowerCase(Locale.ROOT), cause);
  }

  private static String path(String connector) {
    return "/connectors/" + UrlEscapers.urlPathSegmentEscaper().escape(connector);
  }

  private JsonNode send(String method, String path, @Nullable Object body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + path))
            .timeout(TIMEOUT)
            .header("Content-Type", "application/json")
            .method(
                method, HttpRequest.BodyPublishers.ofString(body == null ? "" : Json.write(body)));
    if (login != null) {
      request.header(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
    }
    try {
      for (int tries = 1; ; tries++) {
        HttpResponse<String> reply =
            http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (tries == TRIES || !isRebalancing(reply)) {
          return accepted(reply);
        }
        Thread.sleep(500);
      }
    } catch (JsonProcessingException e) {
      throw new BadInput("What answers at " + url + " is not Kafka Connect. Check --connect");
    } catch (IOException e) {
      throw new IllegalStateException(
          "Cannot reach Connect at " + url + " (" + e + "). Check --connect");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }

  private static boolean isRebalancing(HttpResponse<String> reply) {
    return reply.statusCode() == REBALANCING
        || (reply.statusCode() == 500 && reply.body().contains("rebalance"));
  }

  private JsonNode accepted(HttpResponse<String> reply) throws JsonProcessingException {
    checkState(
        reply.statusCode() != 401 && reply.statusCode() != 403,
        "Connect at %s refused the login. Give one in the URL, as https://USER:PASSWORD@HOST",
        url);
    JsonNode body = JSON.readTree(reply.body());
    checkState(
        reply.statusCode() < 300,
        "Connect at %s answered %s: %s",
        url,
        reply.statusCode(),
        body.path("message").asText());
    return body;
  }
}
