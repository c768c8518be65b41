package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewater.sandbox.compare.IcebergRows;
import io.tidewater.sandbox.horizon.calls.Call;
import io.tidewater.sandbox.horizon.calls.Fault;
import io.tidewater.sandbox.horizon.calls.Injection;
import io.tidewater.sandbox.horizon.calls.Operation;
import io.tidewater.sandbox.horizon.login.User;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A refusal stops the task at once, and names its likely cause and the cure. */
@Execution(ExecutionMode.CONCURRENT)
abstract class HorizonRefusals extends HorizonDrill {
  // The login, the config, a load, the namespace and a few tries; far fewer than a back-off makes.
  private static final int FEW_CALLS = 14;
  private static final int VALIDATION_CALLS = 3;

  @Test
  void anExpiredAccessTokenStopsARunningTaskAndANewCredentialMendsIt() {
    drill.start();

    credential.user().expireAccessToken();
    horizon.account().endSessions(credential.user());

    assertThat(failure()).contains("expired", "make a new one", Credential.ACCESS_TOKEN);
    credential.useExternalOAuth();
    redeploySink();
    endEqualAndInOrder();
  }

  @Test
  void networkPolicy() {
    // The reply does not tell it from a wrong token.
    assertThat(failureAtLogin(Credential.ACCESS_TOKEN, credential.user()::block))
        .contains("network policy");
  }

  @Test
  void roleThatTheUserLacks() {
    assertThat(failureAfterChanging("snowflake.role", credential.user().role(), "other"))
        .contains("snowflake.role", "GRANT ROLE");
  }

  @Test
  void wrongKey() {
    credential.useKeyPair();
    assertThat(failureAtLogin("snowflake.private.key", credential::replacePublicKey))
        .contains("DESC USER", "fingerprint SHA256:");
  }

  @Test
  void wrongClientSecret() {
    credential.useExternalOAuth();
    User user = credential.user();
    assertThat(
            failureAfterChanging(Credential.CLIENT_SECRET, user.clientSecret(), user.accessToken()))
        .contains("snowflake.oauth", "client secret");
  }

  @Test
  void expiredWorkloadToken() {
    credential.useWorkloadIdentity(Duration.ofHours(1));
    assertThat(
            failureAtLogin(
                "snowflake.workload.identity.token.file",
                () -> credential.useWorkloadIdentity(Duration.ofMinutes(-5))))
        .contains("expired", "WORKLOAD_IDENTITY");
  }

  @Test
  void wrongDatabase() {
    assertThat(failureAfterChanging("snowflake.database", "lake", "pond"))
        .contains("no database POND", "snowflake.database");
  }

  @Test
  void noUsageOnTheDatabase() {
    assertThat(failureAtLogin("snowflake.role", () -> credential.user().revoke(User.Grant.USAGE)))
        .contains("GRANT USAGE ON DATABASE LAKE TO ROLE " + credential.user().role());
  }

  @Test
  void noGrantToCreateASchema() {
    credential.user().revoke(User.Grant.CREATE_SCHEMA);
    assertThat(failureAtTable()).contains("grant is missing", "CREATE SCHEMA");
  }

  // A missing grant to create tables gets the same reply.
  @Test
  void noDefaultExternalVolume() {
    schema.unsetVolume();
    assertThat(failureAtTable())
        .contains("no default external volume", "EXTERNAL_VOLUME", "CREATE ICEBERG TABLE");
  }

  // A masking policy gets the same reply.
  @Test
  void noGrantToWrite() {
    credential.user().revoke(User.Grant.WRITE);
    assertThat(failureAtTable()).contains("grant is missing", "masking", "OWNERSHIP");
  }

  @Test
  void nameOfANativeTable() {
    schema.addNativeTable(Bank.TABLE);
    assertThat(failureAtTable()).contains("native table", "Rename or drop");
  }

  @Test
  void aRefusedMoveKeepsTheOldOrderAndARefusedTypeIsMendedByACopy() {
    schema.refuseUnseenSchemaChanges();
    pipeline.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, price DECIMAL(5,2)); INSERT INTO t VALUES (1, 1.5)");
    pipeline.capture(List.of("t")).deploy();
    pipeline.awaitEqual();

    pipeline.execute(
        "ALTER TABLE t ADD note INT DEFAULT 7 AFTER id; INSERT INTO t VALUES (2, 8, 2.5)");
    awaitRows("[[1, 7, 1.50], [2, 8, 2.50]]");
    assertThat(pipeline.table("t").orElseThrow().schema().columns())
        .last()
        .extracting(field -> field.name())
        .isEqualTo("note");

    pipeline.execute(
        "ALTER TABLE t MODIFY price DECIMAL(9,2); INSERT INTO t VALUES (3, 9, 123456.5)");
    assertThat(failure()).contains("refused its new schema", "recopy.tables");

    drill.stopSink();
    pipeline.source("recopy.tables", pipeline.database() + ".t").deploy();
    drill.resumeSink();
    awaitRows("[[1, 7, 1.50], [2, 8, 2.50], [3, 9, 123456.50]]");
  }

  private void awaitRows(String expected) {
    pipeline.await(
        expected,
        () -> {
          Table table = pipeline.table("t").orElseThrow();
          Set<String> rows = new TreeSet<>();
          if (table.schema().findField("note") != null) {
            IcebergRows.forEach(
                table,
                List.of("id", "note", "price"),
                row -> assertThat(rows.add(row.toString())).isTrue());
          }
          return rows.toString().equals(expected);
        });
  }

  @Test
  void oneTablesFailureFailsTheTaskAfterTheOthersHaveCommitted() {
    // No timer goes off, so only the failure can bring about a commit.
    pipeline.sink("commit.interval.ms", "3600000");
    drill.start();
    long committed = drill.progress().offset();
    pipeline.await("changes to wait", () -> drill.topic().end() > committed + 2);

    Injection refusal = addRefusedTable();

    assertThat(failure()).contains(".refused", "GRANT");
    assertThat(drill.progress().offset()).isGreaterThan(committed + 2);
    refusal.release();
    pipeline.sink("commit.interval.ms", "1000");
    redeploySink();
    endEqualAndInOrder();
  }

  @Test
  void thePauseOptionStopsJustThatTableAndShowsIt() {
    pipeline.sink("table.failure.action", "pause");
    drill.start();

    Injection refusal = addRefusedTable();

    pipeline.await("the pause", () -> state("refused").equals(List.of("paused")));
    drill.bank().awaitCommits(2);
    assertThat(state(Bank.TABLE)).containsExactly("running");
    assertThat(pipeline.table("refused")).isEmpty();
    refusal.release();
    redeploySink();
    endEqualAndInOrder();
    assertThat(state("refused")).containsExactly("running");
  }

  private Injection addRefusedTable() {
    Injection refusal =
        always(Call.on(pipeline.database(), "refused", Operation.CREATE_TABLE), Fault.answer(403));
    pipeline.execute("CREATE TABLE refused (id INT PRIMARY KEY); INSERT INTO refused VALUES (1)");
    return refusal;
  }

  private List<String> state(String table) {
    return Beans.tableState(sandbox.worker(), pipeline, table);
  }

  /** A config provider can change a setting of a stored config, with no validation. */
  private String failureAfterChanging(String setting, String right, String wrong) {
    pipeline.sink(setting, credential.inFile(setting, right));
    String message = failureAtResuming(() -> credential.inFile(setting, wrong));
    // The worker withholds what validation says of a provider's value.
    assertRefused("'" + setting + "': the value resolved from the config provider");
    pipeline.sink(setting, wrong);
    assertRefused(setting + ": Cannot replicate");
    return message;
  }

  /** Stores a config that works. After the mishap, both its task and validation must refuse it. */
  private String failureAtLogin(String setting, Runnable mishap) {
    String message = failureAtResuming(mishap);
    assertRefused(setting + ": Cannot replicate");
    return message;
  }

  private String failureAtResuming(Runnable mishap) {
    pipeline.deploySink();
    drill.stopSink();
    mishap.run();
    int before = horizon.calls().count(billed());
    drill.resumeSink();
    return promptFailure(before);
  }

  private void assertRefused(String words) {
    assertThatThrownBy(pipeline::deploySink)
        .hasMessageContaining(words)
        .satisfies(refusal -> credential.assertNoSecretIn(refusal.getMessage()));
  }

  private String failureAtTable() {
    pipeline.deploy();
    String message = promptFailure(VALIDATION_CALLS);
    assertThat(message).contains(pipeline.database() + "." + Bank.TABLE);
    return message;
  }

  private String promptFailure(int earlierCalls) {
    String message = failure();
    assertThat(message).doesNotContain("retry.timeout.ms");
    assertThat(horizon.calls().matching(billed()))
        .hasSizeLessThanOrEqualTo(earlierCalls + FEW_CALLS);
    return message;
  }
}
