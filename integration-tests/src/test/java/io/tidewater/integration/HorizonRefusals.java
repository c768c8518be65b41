package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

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
    credential.user().block();
    assertThat(failureAtLogin()).contains("network policy");
  }

  @Test
  void roleThatTheUserLacks() {
    pipeline.sink("snowflake.role", "other");
    assertThat(failureAtLogin()).contains("snowflake.role", "GRANT ROLE");
  }

  @Test
  void wrongKey() {
    credential.useKeyPair();
    credential.replacePublicKey();
    assertThat(failureAtLogin()).contains("DESC USER", "fingerprint SHA256:");
  }

  @Test
  void wrongClientSecret() {
    credential.useExternalOAuth();
    pipeline.sink(Credential.CLIENT_SECRET, credential.user().accessToken());
    assertThat(failureAtLogin()).contains("snowflake.oauth", "client secret");
  }

  @Test
  void expiredWorkloadToken() {
    credential.useWorkloadIdentity(Duration.ofMinutes(-5));
    assertThat(failureAtLogin()).contains("expired", "WORKLOAD_IDENTITY");
  }

  @Test
  void wrongDatabase() {
    pipeline.sink("snowflake.database", "pond");
    assertThat(failureAtLogin()).contains("no database POND", "snowflake.database");
  }

  @Test
  void noUsageOnTheDatabase() {
    credential.user().revoke(User.Grant.USAGE);
    assertThat(failureAtLogin())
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

  private String failureAtLogin() {
    pipeline.deploySink();
    return promptFailure();
  }

  private String failureAtTable() {
    pipeline.deploy();
    String message = promptFailure();
    assertThat(message).contains(pipeline.database() + "." + Bank.TABLE);
    return message;
  }

  private String promptFailure() {
    String message = failure();
    assertThat(message).doesNotContain("retry.timeout.ms");
    assertThat(horizon.calls().matching(billed())).hasSizeLessThanOrEqualTo(FEW_CALLS);
    return message;
  }
}
