package io.tidewater.source.validation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewater.format.Finding;
import io.tidewater.source.MySqlSourceTask;
import io.tidewater.source.config.SourceConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourceChecksTest {
  // It has a port, and refuses all connections.
  private final Socket deaf = new Socket();
  private final Map<String, String> settings = new HashMap<>();

  @BeforeEach
  void pointAtNothing() throws IOException {
    deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    settings.put("topic.prefix", "p");
    settings.put("database.hostname", "127.0.0.1");
    settings.put("database.port", Integer.toString(deaf.getLocalPort()));
    settings.put("database.user", "u");
    settings.put("table.include.list", "shop.*");
    settings.put("value.converter", "ByteArrayConverter");
    settings.put(SourceConfig.HISTORY_SERVERS, "127.0.0.1:" + deaf.getLocalPort());
  }

  @AfterEach
  void freePort() throws IOException {
    deaf.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          database.hostname        | jdbc:mysql://u:hunter2@db:3306/shop | | a bare host name
          topic.prefix             | my shop          | | letters, digits
          table.include.list       | *.orders         | | not '*.orders'
          column.exclude.list      | shop.(           | | regular expressions
          table.exclude.list       | shop.x           | | table.include.list
          database.server.id       | one              | | positive
          driver.socketTimeout     | 30s              | | milliseconds
          database.ssl.mode        | verify-ca        | | verify_ca or verify_identity, not 'verify-ca'
          database.ssl.truststore  | /no/such/ca.pem  | | There is no file /no/such/ca.pem
          type.timestamptz.zone    | Paris            | | a zone such as
          type.timestamptz.columns | .*               | type.timestamptz.zone | type.timestamptz.columns
          column.mask.with.5.chars | shop.orders.card | | not supported
          value.converter          | JsonConverter    | | ByteArrayConverter
          database.pasword         | hunter2          | | Did you mean database.password?
          COPY_THREADS             | 2                | | Did you mean copy.threads?
          errors.tolerence         | all              | | Did you mean errors.tolerance?
          ssh.password             | hunter2          | ssh.host.key | public key
          ssh.private.key          | /home/hunter2/id | | not its path
          schema.history.internal.kafka.bootstrap.servers | kafka | | kafka is not host:port
          """)
  void aBadSettingIsRefusedWithItsCause(String key, String value, String blamed, String cause) {
    settings.put(key, value);
    List<Finding> findings = SourceChecks.run(settings);

    assertThat(findings)
        .filteredOn(finding -> finding.setting().equals(blamed == null ? key : blamed))
        .singleElement()
        .returns(Finding.Severity.ERROR, Finding::severity)
        .extracting(Finding::message)
        .asString()
        .contains(cause);
    assertThat(findings.toString()).doesNotContain("hunter2");
  }

  @Test
  void protectionThatOnlyTheDriverIsAskedForIsAnError() {
    settings.putAll(Map.of("driver.sslMode", "VERIFY_IDENTITY", "database.requireSSL", "true"));

    assertThat(SourceChecks.run(settings))
        .filteredOn(finding ->
            finding.severity() == Finding.Severity.ERROR
                && finding.message().contains("Use database.ssl.mode"))
        .extracting(Finding::setting)
        .containsExactlyInAnyOrder("driver.sslMode", "database.requireSSL");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "snapshot.mode",
        "include.schema.changes",
        "schema.history.internal",
        "schema.history.internal.consumer.client.id",
        "database.connectionTimeZone",
        "database.sslMode",
        "driver.allowPublicKeyRetrieval",
        "topic.creation.big.partitions",
        "producer.override.linger.ms",
        "owner"
      })
  void otherProductsSettingsAreNoErrors(String key) {
    settings.put(key, "true");

    assertThat(SourceChecks.run(settings))
        .filteredOn(finding -> finding.severity() == Finding.Severity.ERROR)
        .extracting(Finding::setting)
        .containsOnly("database.hostname", SourceConfig.HISTORY_SERVERS);
  }

  @Test
  void oneMistakeHidesNoOther() {
    settings.remove("topic.prefix");
    settings.putAll(
        Map.of("copy.threads", "0", "errors.tolerance", "all", "snapshot.mode", "never"));

    assertThat(SourceChecks.run(settings))
        .extracting(finding -> finding.severity() + " " + finding.setting())
        .containsExactlyInAnyOrder(
            "ERROR topic.prefix",
            "ERROR copy.threads",
            "ERROR errors.tolerance",
            "WARNING snapshot.mode",
            "ERROR database.hostname",
            "ERROR " + SourceConfig.HISTORY_SERVERS);
  }

  @ParameterizedTest
  @CsvSource({"database.ssl.mod, verify_ca", "database.ssl.mode, verify", "ssh.user, u"})
  void mysqlIsNotAskedWithLessProtectionThanWasMeant(String key, String value) {
    settings.put(key, value);

    assertThat(SourceChecks.run(settings).toString()).doesNotContain("Cannot reach MySQL");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \r\n", "(", "-1"})
  void nonsenseInEverySettingIsReportedAndNotThrown(String value) {
    SourceConfig.DEFINITION.names().forEach(name -> settings.put(name, value));
    settings.put("database.user", null);

    assertThat(SourceChecks.run(settings))
        .extracting(Finding::setting)
        .contains("database.port", "database.user");
  }

  @Test
  void aTaskDoesNotStartIfConnectWouldPassOverErrors() {
    settings.put("errors.tolerance", "all");

    assertThatThrownBy(() -> new MySqlSourceTask().start(settings))
        .hasMessageContainingAll("errors.tolerance", "must be none");
  }
}
