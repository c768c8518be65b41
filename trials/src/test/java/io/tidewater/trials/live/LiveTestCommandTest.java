package io.tidewater.trials.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewater.sandbox.catalog.CatalogServer;
import io.tidewater.sandbox.catalog.Warehouse;
import io.tidewater.sandbox.horizon.Horizon;
import io.tidewater.sandbox.horizon.login.Account;
import io.tidewater.sandbox.horizon.login.User;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveTestCommandTest {
  @Test
  void findsWhatTheDoubleDoesAndLeavesNothingBehind(@TempDir Path directory) throws IOException {
    try (CatalogServer server =
            new CatalogServer(directory.resolve("catalog.db"), Warehouse.local(directory));
        Horizon horizon = new Horizon(server, Duration.ZERO);
        RESTCatalog catalog = server.newClient()) {
      User user = horizon.defaultUser();
      List<String> lines = new ArrayList<>();

      LiveTestCommand.run(
          Map.of(
              Connection.URI_VARIABLE,
              horizon.uri(),
              "SNOWFLAKE_ACCOUNT",
              Account.NAME,
              "SNOWFLAKE_DATABASE",
              Horizon.DATABASE,
              "SNOWFLAKE_ROLE",
              user.role(),
              "SNOWFLAKE_ACCESS_TOKEN",
              user.accessToken()),
          lines::add);

      assertThat(String.join("\n", lines))
          .contains(
              "A nested namespace: refused",
              "An equality delete: refused",
              "Decimal widening: accepted and kept",
              "summary key accepted and kept; property accepted and kept",
              "32 loads at once: statuses [200 x 32]",
              "Renewal by token exchange: status 400")
          .doesNotContain("no answer", "not kept", user.accessToken())
          .doesNotContain(horizon.account().bearersOf(user));
      assertThat(catalog.listNamespaces()).isEmpty();
    }
  }

  @Test
  void namesTheVariablesThatAreMissing() {
    assertThatThrownBy(() -> LiveTestCommand.run(Map.of("SNOWFLAKE_ROLE", "r"), line -> {}))
        .hasMessageContainingAll("SNOWFLAKE_ACCOUNT", "SNOWFLAKE_ACCESS_TOKEN");
  }
}
