package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewater.format.Finding;
import io.tidewater.format.ReplicationException;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.horizon.calls.Operation;
import io.tidewater.sandbox.horizon.login.User;
import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.mysql.Session;
import io.tidewater.sandbox.process.Loopback;
import io.tidewater.source.config.SourceConfig;
import io.tidewater.source.validation.SourceChecks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Typical mistakes, sent to a worker's validate endpoint. Each shows on its setting, with a cure.
 */
@Execution(ExecutionMode.CONCURRENT)
abstract class Mistakes {
  private static final String JSON = "org.apache.kafka.connect.json.JsonConverter";

  private static Sandbox sandbox;
  private static Map<String, String> source;

  @BeforeAll
  static void makeTable(@SharedSandbox.HorizonOnS3 Sandbox shared) {
    sandbox = shared;
    try (Session mysql = shared.mysql().session()) {
      mysql.execute("CREATE DATABASE mistakes; CREATE TABLE mistakes.orders (id INT PRIMARY KEY)");
    }
    source =
        with(
            shared.sourceConfig(),
            "table.include.list",
            "mistakes\\..*",
            "topic.prefix",
            "mistakes");
  }

  @ParameterizedTest(name = "{0} = {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          database.password  | hunter2             |                   | Check database.user and database.password
          database.password  | ${vault:mysql:pass} |                   | Add 'vault' to the workers' config.providers
          database.port      | FREE                | database.hostname | Connection refused. Check database.hostname and database.port
          database.ssl.mode  | verify_ca           | database.ssl.truststore | the file of the CA that signed it
          table.include.list | mistakes.ordres     |                   | The nearest is mistakes\\.orders
          table.inculde.list | mistakes.orders     |                   | Did you mean table.include.list?
          value.converter    | JSON                |                   | must be org.apache.kafka.connect.converters.ByteArrayConverter
          errors.tolerance   | all                 |                   | It is all, and must be none
          schema.history.internal.kafka.bootstrap.servers | 127.0.0.1:FREE | | as in the workers' bootstrap.servers
          schema.history.internal.kafka.topic             | my history     | | Use letters, digits
          """)
  void ofTheSource(String name, String value, String blamed, String cure) {
    Map<String, String> settings = with(source, name, filled(value));
    if (name.equals("table.inculde.list")) {
      settings.remove("table.include.list");
    }
    assertOnly(settings, blamed == null ? name : blamed, cure);
  }

  @ParameterizedTest(name = "{0} = {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          snowflake.access.token | hunter2                | make a new one and set snowflake.access.token
          snowflake.role         | other                  | GRANT ROLE to the user
          snowflake.database     | pond                   | no database POND
          iceberg.catalog.uri    | http://127.0.0.1:FREE  | Check iceberg.catalog.uri
          commit.intreval.ms     | 1000                   | Did you mean commit.interval.ms?
          errors.tolerance       | all                    | It is all, and must be none
          consumer.override.partition.assignment.strategy | org.apache.kafka.clients.consumer.RangeAssignor | Set it to org.apache.kafka.clients.consumer.CooperativeStickyAssignor
          """)
  void ofTheSink(String name, String value, String cure) {
    assertOnly(with(sandbox.sinkConfig(), name, filled(value)), name, cure);
  }

  @Test
  void aTransformThatDropsRecords() {
    assertOnly(
        with(
            source,
            "transforms",
            "t",
            "transforms.t.type",
            "org.apache.kafka.connect.transforms.Filter"),
        "transforms",
        "Remove it");
  }

  @Test
  void aRoleWithoutTheDatabase() {
    User user = sandbox.horizon().account().createUser("mistakes");
    Map<String, String> sink =
        with(
            sandbox.sinkConfig(),
            "snowflake.role",
            user.role(),
            "snowflake.access.token",
            user.accessToken());
    assertThat(errors(sink)).isEmpty();
    assertThat(sandbox.horizon().calls().matching(call -> call.user().equals(user.name())))
        .extracting(entry -> entry.call().operation())
        .containsExactly(Operation.TOKEN, Operation.CONFIG, Operation.LIST_NAMESPACES);

    user.revoke(User.Grant.USAGE);

    assertOnly(sink, "snowflake.role", "GRANT USAGE ON DATABASE LAKE TO ROLE " + user.role());
  }

  @Test
  void eachMissingPrivilegeComesWithAGrantThatMendsIt() throws Exception {
    Map<String, String> settings =
        with(source, "database.user", "o'neil", "database.password", "p");
    try (Session mysql = sandbox.mysql().session();
        var admin = sandbox.broker().admin()) {
      mysql.execute("CREATE USER `o'neil` IDENTIFIED BY 'p'");
      assertThat(errors(settings).get("database.user"))
          .satisfiesExactly(
              first -> assertThat(first).contains("lacks REPLICATION SLAVE"),
              second -> assertThat(second).contains("lacks REPLICATION CLIENT"),
              third -> assertThat(third).contains("lacks SELECT, and so sees no table"));

      mysql.execute("GRANT INSERT ON mistakes.orders TO `o'neil`");
      List<String> errors = errors(settings).get("database.user");
      assertThat(errors).last().asString().contains("lacks SELECT on mistakes.orders");
      errors.forEach(error -> mysql.execute(error.substring(error.indexOf("GRANT "))));

      assertThat(errors(settings)).isEmpty();
      assertThat(admin.listTopics().names().get()).noneMatch(topic -> topic.contains("mistakes"));
    }
  }

  @Test
  void privilegesMayComeThroughARole() {
    try (Session mysql = sandbox.mysql().session()) {
      mysql.execute(
          """
          CREATE ROLE copier; GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO copier;
          CREATE USER member IDENTIFIED BY 'p' DEFAULT ROLE copier
          """);
    }
    Map<String, String> member = with(source, "database.user", "member", "database.password", "p");

    assertThat(errors(member)).isEmpty();
    assertOnly(
        with(member, "table.include.list", "nowhere\\..*"), "table.include.list", "matches none");
  }

  @Test
  void allThatIsWrongWithAServerAndAConfigShowsAtOnce(@TempDir Path folder) throws IOException {
    try (MySqlServer mysql =
            MySqlServer.start(
                sandbox.options().mysqlVersion(),
                false,
                folder.resolve("mysql"),
                folder.resolve("mysql.log"),
                "--skip-log-bin",
                "--binlog-format=MIXED",
                "--binlog-row-image=MINIMAL",
                "--binlog-expire-logs-seconds=7200",
                "--tls-version=");
        Session session = mysql.session()) {
      Map<String, String> plain =
          with(
              source,
              "database.port",
              Integer.toString(mysql.port()),
              "database.password",
              mysql.replicationPassword());
      assertOnly(
          with(plain, "database.ssl.mode", "required"),
          "database.ssl.mode",
          "the server has no TLS");
      assertOnly(plain, "database.ssl.mode", "the login needs TLS");
      plain.put("driver.allowPublicKeyRetrieval", "true");
      Map<String, String> settings =
          with(plain, "name", "hasty", "value.converter", JSON, "copy.thread", "2");

      Map<String, List<String>> errors = errors(settings);
      assertThat(errors).containsOnlyKeys("database.hostname", "value.converter", "copy.thread");
      assertThat(errors.get("database.hostname"))
          .satisfiesExactly(
              log -> assertThat(log).contains("log_bin is OFF, and must be ON", "skip-log-bin"),
              format ->
                  assertThat(format).contains("is MIXED", "SET PERSIST binlog_format = 'ROW'"),
              image ->
                  assertThat(image)
                      .contains("is MINIMAL", "SET PERSIST binlog_row_image = 'FULL'"));
      assertThat(sandbox.worker().log())
          .containsPattern("hasty.*binlog for 2 h.*SET PERSIST binlog_expire_logs_seconds");
      assertThatThrownBy(() -> sandbox.connect().put("hasty", settings))
          .hasMessageContainingAll(
              "log_bin is OFF", "value.converter: It is", "copy.thread: There is no");
      // A config that was stored earlier meets the same check when its task starts.
      assertThatThrownBy(() ->
              new io.tidewater.source.mysql.MySqlServer(new SourceConfig(plain).debezium(), true))
          .isInstanceOf(ReplicationException.class)
          .hasMessageContaining("log_bin is OFF");

      session.execute(
          """
          CREATE TABLE mysql.rds_configuration (name VARCHAR(100), value VARCHAR(100));
          INSERT INTO mysql.rds_configuration VALUES ('binlog retention hours', NULL)
          """);
      assertThat(SourceChecks.run(plain))
          .filteredOn(finding -> finding.message().contains("CALL mysql.rds_set_configuration"))
          .extracting(Finding::severity)
          .containsExactly(Finding.Severity.WARNING);
    }
  }

  /** A copy, with names and values in turn put into it. */
  static Map<String, String> with(Map<String, String> settings, String... changes) {
    Map<String, String> changed = new HashMap<>(settings);
    for (int i = 0; i < changes.length; i += 2) {
      changed.put(changes[i], changes[i + 1]);
    }
    return changed;
  }

  private static String filled(String value) {
    return value.replace("FREE", Integer.toString(Loopback.freePort())).replace("JSON", JSON);
  }

  private static void assertOnly(Map<String, String> settings, String setting, String cure) {
    Map<String, List<String>> errors = errors(settings);
    assertThat(errors).containsOnlyKeys(setting);
    assertThat(errors.get(setting))
        .singleElement()
        .asString()
        .contains(cure)
        .doesNotContain("hunter2");
  }

  private static Map<String, List<String>> errors(Map<String, String> settings) {
    Map<String, String> named = new HashMap<>(settings);
    named.putIfAbsent("name", "mistake");
    return sandbox.connect().validate(named);
  }
}
