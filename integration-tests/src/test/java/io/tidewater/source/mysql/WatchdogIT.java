package io.tidewater.source.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewater.integration.Lane;
import io.tidewater.sandbox.SandboxOptions;
import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.process.Loopback;
import io.tidewater.sandbox.process.Relay;
import io.tidewater.source.debezium.DebeziumSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Lane.Last
class WatchdogIT {
  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aScanMayOutlastTheTimeoutOnlyWhileTheServerWorksOnIt(@TempDir Path folder)
      throws IOException {
    try (MySqlServer mysql =
            MySqlServer.start(
                System.getProperty("mysql", SandboxOptions.DEFAULT_MYSQL),
                true,
                folder.resolve("mysql"),
                folder.resolve("mysql.log"));
        Relay relay = new Relay(mysql.port());
        Links links =
            new Links(
                new DebeziumSettings(
                    Map.of(
                        "database.hostname",
                        Loopback.HOST,
                        "database.port",
                        Integer.toString(relay.port()),
                        "database.user",
                        MySqlServer.REPLICATION_USER,
                        "database.password",
                        mysql.replicationPassword(),
                        "database.ssl.mode",
                        "required",
                        "driver.socketTimeout",
                        "2000")))) {
      List<Integer> slow = links.use("a test", link -> sleep(link, 3));
      assertThat(slow).containsExactly(0);

      assertThatThrownBy(() ->
              links.use(
                  "a test",
                  link -> {
                    relay.hangAll();
                    return sleep(link, 0);
                  }))
          .hasMessageContaining("Cannot reach MySQL");
    }
  }

  private static List<Integer> sleep(Link link, int seconds) throws SQLException {
    return link.scan("SELECT SLEEP(" + seconds + ")", row -> row.getInt(1));
  }
}
