package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import io.tidewater.sandbox.horizon.calls.Call;
import io.tidewater.sandbox.horizon.calls.CallLog;
import io.tidewater.sandbox.horizon.calls.Fault;
import io.tidewater.sandbox.horizon.calls.Injection;
import io.tidewater.sandbox.horizon.calls.Operation;
import io.tidewater.sandbox.horizon.rules.Pacing;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sink makes few calls, spaces and limits them, backs off, and can use Snowflake's names. */
@Execution(ExecutionMode.CONCURRENT)
abstract class HorizonManners extends HorizonDrill {
  @Test
  void makesOneCallACommitAndSpacesThem() {
    pipeline.sink("commit.interval.ms", "1");
    drill.start();
    int before = horizon.calls().count(billed());

    drill.bank().awaitCommits(5);
    endEqualAndInOrder();

    assertThat(horizon.calls().matching(billed()).stream().skip(before))
        .extracting(entry -> entry.call().operation())
        .containsOnly(Operation.COMMIT);
    assertThat(horizon.calls().refused(bank(Operation.COMMIT))).isEmpty();
    assertThat(gaps(bank(Operation.CREATE_TABLE, Operation.COMMIT)))
        .allMatch(gap -> gap.compareTo(Pacing.GAP) > 0);
  }

  @Test
  void makesNoCallWhileIdleThoughItsCredentialsExpire() {
    Duration life = Duration.ofSeconds(6);
    credential.user().tokensLast(life);
    schema.storageCredentialsLast(life);
    drill.start();
    drill.endEqual();
    int before = horizon.calls().count(credential.calls());

    Instant expiry = Instant.now().plus(life);
    pipeline.await("all credentials to expire", () -> Instant.now().isAfter(expiry));

    assertThat(horizon.calls().matching(credential.calls())).hasSize(before);
    drill.bank().touchAll();
    pipeline.awaitEqual();
  }

  @Test
  void commitsTablesSideBySideUpToTheLimit() {
    List<String> tables = List.of("a", "b", "c", "d");
    tables.forEach(table -> pipeline.execute("CREATE TABLE " + table + " (id INT PRIMARY KEY)"));
    pipeline.sink("commit.concurrency", "3");
    drill.start();
    drill.endEqual();
    Injection commits = always(Call.in(pipeline.database(), Operation.COMMIT), Fault.holdRequest());
    Predicate<Call> lists =
        Call.in(pipeline.database(), Operation.STORAGE_WRITE)
            .and(call -> call.target().contains("/snap-"));
    int before = horizon.calls().count(lists);

    tables.forEach(table -> pipeline.execute("INSERT INTO " + table + " VALUES (1)"));
    pipeline.await(
        "each table to be ready for its commit",
        () -> commits.held() >= 3 && horizon.calls().count(lists) == before + tables.size());
    Instant overdue = Instant.now().plusSeconds(2);
    pipeline.await("the last commit to be overdue", () -> Instant.now().isAfter(overdue));

    assertThat(commits.struck()).isEqualTo(3);
    commits.release();
    pipeline.awaitEqual();
  }

  // Iceberg's HTTP client sends a request once more by itself after a 429.
  @ParameterizedTest(name = "{0}")
  @CsvSource({"429, 2", "503, 1"})
  void backsOffAndFailsAfterTheStatedTime(int status, int requestsATry) {
    Duration limit = Duration.ofSeconds(8);
    pipeline.sink("retry.timeout.ms", Long.toString(limit.toMillis()));
    drill.start();
    int before = horizon.calls().count(bank(Operation.COMMIT));
    Stopwatch outage = Stopwatch.createStarted();

    Injection fault = always(bank(Operation.COMMIT), Fault.answer(status));

    assertThat(failure()).contains(Bank.TABLE, "8 s", "retry.timeout.ms", "nothing is lost");
    assertThat(outage.elapsed()).isBetween(limit, limit.plusSeconds(40));
    assertThat(fault.struck()).isBetween(3 * requestsATry, 6 * requestsATry);
    assertThat(gaps(bank(Operation.COMMIT)).stream().skip(before))
        .anyMatch(gap -> gap.compareTo(Duration.ofSeconds(1)) > 0);
    fault.release();
    redeploySink();
    endEqualAndInOrder();
  }

  @Test
  void givesUpperCaseNamesAndRefusesThoseThatCollide() {
    pipeline.execute(
        "CREATE TABLE Pets (id INT PRIMARY KEY, größe INT); INSERT Pets VALUES (1, 2)");
    pipeline.upperCase().deploy();
    pipeline.await(
        "a commit", () -> pipeline.table("Pets").map(Table::currentSnapshot).isPresent());
    pipeline.execute(
        """
        ALTER TABLE Pets ADD nickName TEXT, RENAME COLUMN id TO petId;
        INSERT Pets VALUES (2, 3, 'Rex')
        """);
    drill.bank().stopWriting();
    pipeline.awaitEqual();
    assertThat(Observed.rows(pipeline, "Pets", "PETID", "GRÖSSE", "NICKNAME"))
        .containsExactly("[1, 2, null]", "[2, 3, Rex]");

    pipeline.execute("CREATE TABLE pets (id INT PRIMARY KEY); INSERT pets VALUES (9)");

    assertThat(failure()).contains(".pets", "collides with", ".Pets", "iceberg.names.case");
    assertThat(Observed.rows(pipeline, "Pets", "PETID")).containsExactly("[1]", "[2]");
  }

  @Test
  void refusesColumnsThatCollideInUpperCase() {
    pipeline.execute("CREATE TABLE roads (id INT PRIMARY KEY, straße INT, strasse INT)");

    pipeline.upperCase().deploy();

    assertThat(failure()).contains("straße and strasse collide", "iceberg.names.case");
    assertThat(pipeline.table("roads")).isEmpty();
  }

  private List<Duration> gaps(Predicate<Call> calls) {
    List<CallLog.Entry> entries = horizon.calls().matching(calls);
    return IntStream.range(1, entries.size())
        .mapToObj(i -> Duration.between(entries.get(i - 1).arrival(), entries.get(i).arrival()))
        .toList();
  }
}
