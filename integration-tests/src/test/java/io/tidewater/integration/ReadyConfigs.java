package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.sandbox.Checkout;
import io.tidewater.sandbox.ConnectorConfigs;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.horizon.Horizon;
import io.tidewater.sandbox.horizon.login.Account;
import io.tidewater.sandbox.horizon.login.User;
import io.tidewater.sandbox.pipeline.Pipeline;
import io.tidewater.sink.validation.SinkChecks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each sink of connect-config is deployed with only its placeholders changed. The sandbox itself
 * deploys the source's file and runs MySQL's SQL.
 */
@Execution(ExecutionMode.CONCURRENT)
abstract class ReadyConfigs {
  private static final Path FOLDER = Checkout.find().root().resolve("connect-config");

  static Stream<Path> logins() throws IOException {
    try (Stream<Path> files = Files.list(FOLDER.resolve("horizon"))) {
      return files
          .map(FOLDER::relativize)
          .filter(file -> file.toString().endsWith(".json"))
          .toList()
          .stream();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("logins")
  void horizon(Path file, @SharedSandbox.HorizonOnS3 Sandbox sandbox, @TempDir Path secrets)
      throws IOException {
    Map<String, String> sink = ConnectorConfigs.read(FOLDER.resolve(file));
    assertThat(Files.readString(FOLDER.resolve("horizon/setup.sql")))
        .contains(
            "CREATE SCHEMA ON DATABASE %s TO ROLE %s;"
                .formatted(sink.get("snowflake.database"), sink.get("snowflake.role")));
    Horizon horizon = sandbox.horizon();
    try (Pipeline pipeline = Pipeline.fresh(sandbox, "ready").upperCase()) {
      Credential credential = new Credential(sandbox, pipeline, secrets);
      User user = credential.user();
      Files.writeString(secrets.resolve("rsa_key.p8"), credential.newEncryptedKey("phrase"));
      Files.writeString(
          secrets.resolve("token"), horizon.account().workloadToken(user, Duration.ofHours(1)));
      Files.writeString(
          secrets.resolve("secrets.properties"),
          "token=%s\nclient-secret=%s\npassphrase=phrase\n"
              .formatted(user.accessToken(), user.clientSecret()));
      sink.replaceAll((name, value) ->
          value
              .replace("/etc/tidewater", secrets.toString())
              .replace("/var/run/secrets/snowflake", secrets.toString()));
      sink.replace("snowflake.account", Account.NAME);
      sink.replace("snowflake.role", user.role());
      sink.replace("snowflake.user", user.name());
      sink.replace("snowflake.oauth.client.id", user.name());
      sink.replace("snowflake.oauth.token.url", horizon.identityProviderUrl());
      // Without this, the sink would look up the account's host at Snowflake.
      sink.put("iceberg.catalog.uri", horizon.uri());

      replicate(pipeline, sink);
      assertThat(credential.logins()).isPositive();
    }
  }

  @Test
  void plainCatalog(Sandbox sandbox) throws IOException {
    Map<String, String> sink = ConnectorConfigs.read(FOLDER.resolve("iceberg-sink.json"));
    sandbox
        .directCatalogProperties()
        .forEach((name, value) -> sink.put("iceberg.catalog." + name, value));
    try (Pipeline pipeline = Pipeline.fresh(sandbox, "ready")) {
      replicate(pipeline, sink);
      assertThat(SinkChecks.run(sink)).as("even warnings").isEmpty();
    }
  }

  private static void replicate(Pipeline pipeline, Map<String, String> sink) {
    sink.computeIfPresent(
        "topics.regex", (name, regex) -> regex.replace("tidewater", pipeline.database()));
    pipeline.execute("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
    pipeline.replaceSink(sink).deploy();
    pipeline.awaitEqual();
  }
}
