package io.tidewater.trials.live;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.tidewater.sink.catalog.LeanRestCatalog;
import io.tidewater.sink.horizon.HorizonAuthManager;
import io.tidewater.sink.horizon.HorizonSettings;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.ImmutableHTTPRequest;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.ResourcePaths;
import org.apache.kafka.common.config.ConfigDef;

/** An account that the sink's own code has logged in to. */
final class Connection implements AutoCloseable {
  static final String URI_VARIABLE = "TIDEWATER_CATALOG_URI";

  private static final Duration TIMEOUT = Duration.ofMinutes(1);

  private final HttpClient http = HttpClient.newHttpClient();
  private final Map<String, String> properties;
  private final LeanRestCatalog catalog = new LeanRestCatalog();
  private final String bearer;

  /** Each {@code snowflake.*} setting is read from a variable, as in SNOWFLAKE_ACCESS_TOKEN. */
  Connection(Map<String, String> environment) throws IOException {
    HorizonSettings settings =
        new HorizonSettings(
            Maps.toMap(
                HorizonSettings.define(new ConfigDef()).names(),
                key -> environment.getOrDefault(variable(key), "")));
    checkArgument(
        settings.isUsed(),
        "Cannot find an account: set SNOWFLAKE_ACCOUNT, SNOWFLAKE_DATABASE, SNOWFLAKE_ROLE and one"
            + " credential, as docs/sandbox.md describes");
    checkArgument(
        settings.problems().isEmpty(),
        Pattern.compile("snowflake(\\.[a-z]+)+")
            .matcher(String.join("\n", settings.problems().values()))
            .replaceAll(key -> variable(key.group())));
    properties = new HashMap<>(settings.catalogProperties());
    properties.compute("uri", (key, derived) -> environment.getOrDefault(URI_VARIABLE, derived));
    properties.put("rest-metrics-reporting-enabled", "false");
    catalog.setConf(new Configuration());
    catalog.initialize("horizon", properties);
    bearer = logIn();
  }

  private static String variable(String setting) {
    return setting.toUpperCase(Locale.ROOT).replace('.', '_');
  }

  private String logIn() throws IOException {
    try (HorizonAuthManager manager = new HorizonAuthManager("probe");
        HTTPClient client = HTTPClient.builder(properties).uri(uri()).build()) {
      HTTPRequest request =
          ImmutableHTTPRequest.builder()
              .baseUri(URI.create(uri()))
              .method(HTTPRequest.HTTPMethod.GET)
              .path("v1/config")
              .build();
      return manager
          .catalogSession(client, properties)
          .authenticate(request)
          .headers()
          .firstEntry("Authorization")
          .orElseThrow()
          .value()
          .replaceFirst("^Bearer ", "");
    }
  }

  String uri() {
    return requireNonNull(properties.get("uri"));
  }

  RESTCatalog catalog() {
    return catalog;
  }

  /** Loads a table with no retry, and gives the reply as it came. */
  CompletableFuture<HttpResponse<String>> load(TableIdentifier table) {
    String path = ResourcePaths.forCatalogProperties(catalog.properties()).table(table);
    return send(request(path).header("X-Iceberg-Access-Delegation", "vended-credentials"));
  }

  /** Asks for a new token in exchange for the present one, as Iceberg's own client would. */
  int exchangeToken() {
    String form =
        RESTUtil.encodeFormData(
            Map.of(
                "grant_type",
                "urn:ietf:params:oauth:grant-type:token-exchange",
                "subject_token",
                bearer,
                "subject_token_type",
                "urn:ietf:params:oauth:token-type:access_token",
                "scope",
                requireNonNull(properties.get("scope"))));
    return send(request(ResourcePaths.tokens())
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofString(form)))
        .join()
        .statusCode();
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(uri() + "/" + path))
        .timeout(TIMEOUT)
        .header("Authorization", "Bearer " + bearer);
  }

  private CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
    return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  @Override
  public void close() throws IOException {
    catalog.close();
  }
}
