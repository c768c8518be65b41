package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.MoreExecutors;
import io.tidewater.sandbox.compare.IcebergRows;
import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.mysql.Session;
import io.tidewater.sandbox.mysql.SqlFailure;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;

/**
 * A table of accounts, and writers whose every transaction keeps its row count and total balance.
 */
final class Bank implements AutoCloseable {
  static final String TABLE = "accounts";
  static final int ACCOUNTS = 60_000;
  static final Totals INVARIANT = new Totals(ACCOUNTS, ACCOUNTS * 100L);

  private static final int WRITERS = 2;
  private static final int DEADLOCK = 1213;
  private static final int PAUSE_MS = 10;

  /**
   * A kind of primary key, and how to scatter the number {@code #} over its range with no
   * collision.
   */
  enum Key {
    INTEGER("a BIGINT", "a", "MOD(# * 48271, 1000003) - 500000", "0"),
    TEXT(
        "a VARCHAR(40) COLLATE utf8mb4_0900_ai_ci",
        "a",
        "CONCAT(ELT(1 + MOD(#, 4), 'a', 'É', 'e', 'Z'), MD5(#))",
        "0"),
    COMPOSITE(
        "a VARCHAR(9) COLLATE utf8mb4_0900_ai_ci",
        "a, b",
        "ELT(1 + MOD(#, 3), 'ant', 'Élk', 'Bee')",
        "MOD(# * 48271, 1000003)");

    private final String firstColumn;
    private final String columns;
    private final String values;

    Key(String firstColumn, String columns, String first, String second) {
      this.firstColumn = firstColumn;
      this.columns = columns;
      this.values = first + ", " + second;
    }

    String valuesFor(Object number) {
      return values.replace("#", number.toString());
    }
  }

  record Totals(long rows, long balance) {
    static Totals of(Table table, Snapshot snapshot) {
      LongStream.Builder balances = LongStream.builder();
      IcebergRows.forEach(
          table, snapshot, List.of("balance"), row -> balances.add((Long) row.get(0)));
      var statistics = balances.build().summaryStatistics();
      return new Totals(statistics.getCount(), statistics.getSum());
    }
  }

  private final Key key;
  private final AtomicLong keyNumbers = new AtomicLong(ACCOUNTS);
  private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(WRITERS);
  private final List<Session> sessions = new ArrayList<>();
  private final List<Future<?>> writers = new ArrayList<>();

  /**
   * Fills the table and starts the writers. They find rows by slot, which outlasts a change of key.
   */
  Bank(MySqlServer mysql, Pipeline pipeline, Key key) {
    this.key = key;
    pipeline.execute(
        """
        CREATE TABLE accounts (%s, b INT, slot INT NOT NULL, balance BIGINT NOT NULL, PRIMARY KEY (%s), KEY (slot));
        SET cte_max_recursion_depth = %d;
        INSERT INTO accounts
        WITH RECURSIVE slots (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM slots WHERE n + 1 < %d)
        SELECT %s, n, 100 FROM slots
        """
            .formatted(key.firstColumn, key.columns, ACCOUNTS, ACCOUNTS, key.valuesFor("n")));
    for (int i = 0; i < WRITERS; i++) {
      Session session = mysql.session();
      sessions.add(session);
      session.execute("USE " + pipeline.database());
      Random random = new Random(i);
      writers.add(
          threads.scheduleWithFixedDelay(
              () -> transact(session, random), 0, PAUSE_MS, TimeUnit.MILLISECONDS));
    }
  }

  private void transact(Session session, Random random) {
    int from = random.nextInt(ACCOUNTS);
    int to = random.nextInt(ACCOUNTS);
    int width = random.nextInt(50) == 0 ? 200 : 1;
    int amount = 1 + random.nextInt(50);
    int moved = random.nextInt(ACCOUNTS);
    try {
      session.execute("BEGIN");
      long debited =
          session.execute(
              "UPDATE accounts SET balance = balance - %d WHERE slot >= %d AND slot < %d"
                  .formatted(amount, from, from + width));
      session.execute(move(moved, random.nextBoolean()));
      session.execute(
          "UPDATE accounts SET balance = balance + %d WHERE slot = %d"
              .formatted(amount * debited, to));
      session.execute(random.nextInt(10) == 0 ? "ROLLBACK" : "COMMIT");
    } catch (SqlFailure e) {
      if (e.code() != DEADLOCK) {
        throw e;
      }
    }
  }

  // The new key is anywhere in the range, so rows cross between copied and uncopied chunks.
  private String move(int slot, boolean byUpdate) {
    String newKey = key.valuesFor(keyNumbers.getAndIncrement());
    return byUpdate
        ? "SELECT %s INTO @a, @b; UPDATE accounts SET a = @a, b = @b WHERE slot = %d"
            .formatted(newKey, slot)
        : """
        SELECT balance INTO @balance FROM accounts WHERE slot = %1$d FOR UPDATE;
        DELETE FROM accounts WHERE slot = %1$d;
        INSERT INTO accounts VALUES (%2$s, %1$d, @balance)
        """
            .formatted(slot, newKey);
  }

  /** Lets the open transactions end, and fails if a writer did. */
  void stopWriting() {
    assertThat(MoreExecutors.shutdownAndAwaitTermination(threads, Duration.ofMinutes(2))).isTrue();
    writers.stream().filter(writer -> !writer.isCancelled()).forEach(Futures::getUnchecked);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    sessions.forEach(Session::close);
  }
}
