package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.MoreExecutors;
import io.tidewater.sandbox.compare.IcebergRows;
import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.mysql.Session;
import io.tidewater.sandbox.mysql.SqlFailure;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * A table of accounts, and writers whose every transaction keeps its row count and total balance.
 */
final class Bank implements AutoCloseable {
  static final String TABLE = "accounts";
  static final int ACCOUNTS = 60_000;

  private static final int WRITERS = 2;
  private static final int DEADLOCK = 1213;
  // A lost connection, and a read-only server.
  private static final Set<Integer> OUTAGES = Set.of(0, 1290);
  private static final int PAUSE_MS = 10;
  private static final int LONG_PAUSE_MS = 100;
  // Enough for the sink to keep their keys in a file.
  private static final int FEW_ACCOUNTS = 5000;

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

  /** Of the rows that the writers use. A test may add others, with slots below zero. */
  record Totals(long rows, long balance) {
    static Totals of(Table table, Snapshot snapshot) {
      return of(table, snapshot, new HashMap<>());
    }

    // Snapshots share most of their files, and opening one is what costs.
    private static Totals of(Table table, Snapshot snapshot, Map<String, Totals> known) {
      return IcebergRows.files(table, snapshot).stream()
          .map(file -> known.computeIfAbsent(Observed.state(file), _ -> of(table, file)))
          .reduce(new Totals(0, 0), (a, b) -> new Totals(a.rows + b.rows, a.balance + b.balance));
    }

    private static Totals of(Table table, FileScanTask file) {
      LongSummaryStatistics balances = new LongSummaryStatistics();
      IcebergRows.forEach(
          table,
          file,
          List.of("slot", "balance"),
          row -> {
            if (row.get(0) instanceof Integer slot && slot >= 0) {
              balances.accept((Long) row.get(1));
            }
          });
      return new Totals(balances.getCount(), balances.getSum());
    }
  }

  private final Pipeline pipeline;
  private final Key key;
  private final int accounts;
  private final AtomicLong keyNumbers;
  private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(WRITERS);
  private final List<Writer> writers = new ArrayList<>();
  private final List<Future<?>> schedules = new ArrayList<>();
  private volatile MySqlServer server;
  private volatile boolean outages;

  /** Fills a large table and starts busy writers. */
  Bank(MySqlServer mysql, Pipeline pipeline, Key key) {
    this(mysql, pipeline, key, ACCOUNTS, PAUSE_MS);
  }

  /** A bank that is light enough for many to run at once. */
  static Bank small(MySqlServer mysql, Pipeline pipeline) {
    return new Bank(mysql, pipeline, Key.INTEGER, FEW_ACCOUNTS, LONG_PAUSE_MS);
  }

  // Writers find rows by slot, which outlasts a change of key.
  private Bank(MySqlServer mysql, Pipeline pipeline, Key key, int accounts, int pauseMillis) {
    this.server = mysql;
    this.pipeline = pipeline;
    this.key = key;
    this.accounts = accounts;
    this.keyNumbers = new AtomicLong(accounts);
    pipeline.execute(
        """
        CREATE TABLE accounts (%s, b INT, slot INT NOT NULL, balance BIGINT NOT NULL, PRIMARY KEY (%s), KEY (slot));
        SET cte_max_recursion_depth = %d;
        INSERT INTO accounts
        WITH RECURSIVE slots (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM slots WHERE n + 1 < %d)
        SELECT %s, n, 100 FROM slots
        """
            .formatted(key.firstColumn, key.columns, accounts, accounts, key.valuesFor("n")));
    for (int i = 0; i < WRITERS; i++) {
      Writer writer = new Writer(new Random(i));
      writers.add(writer);
      schedules.add(threads.scheduleWithFixedDelay(writer, 0, pauseMillis, TimeUnit.MILLISECONDS));
    }
  }

  /** From now on, a writer that is cut off or refused as read-only connects to this server. */
  void reconnectTo(MySqlServer mysql) {
    server = mysql;
    outages = true;
  }

  private final class Writer implements Runnable {
    private final Random random;
    private volatile @Nullable Session session;

    Writer(Random random) {
      this.random = random;
    }

    @Override
    public void run() {
      try {
        if (session == null) {
          session = server.session();
          session.execute("USE " + pipeline.database());
        }
        transact(session, random);
      } catch (SqlFailure e) {
        if (!outages || !OUTAGES.contains(e.code())) {
          throw e;
        }
        disconnect();
      }
    }

    void disconnect() {
      Session open = session;
      session = null;
      if (open != null) {
        open.close();
      }
    }
  }

  private void transact(Session session, Random random) {
    int from = random.nextInt(accounts);
    int to = random.nextInt(accounts);
    int width = random.nextInt(50) == 0 ? 200 : 1;
    int amount = 1 + random.nextInt(50);
    int moved = random.nextInt(accounts);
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

  /** Changes every account in one transaction, for which the writers wait. */
  void touchAll() {
    pipeline.execute("LOCK TABLES accounts WRITE; UPDATE accounts SET b = b + 1; UNLOCK TABLES");
  }

  /** Waits until Iceberg has all accounts. */
  void awaitCopy() {
    pipeline.await(
        "the end of the copy",
        () ->
            pipeline
                .table(TABLE)
                .filter(table ->
                    table.currentSnapshot() != null
                        && Totals.of(table, table.currentSnapshot()).rows() >= accounts)
                .isPresent());
  }

  /** Waits for so many more commits to the Iceberg table. */
  void awaitCommits(int count) {
    LongSupplier commits = () -> Observed.table(pipeline, TABLE).currentSnapshot().sequenceNumber();
    long wanted = commits.getAsLong() + count;
    pipeline.await("more commits", () -> commits.getAsLong() >= wanted);
  }

  /** Checks that no snapshot from the end of the copy on, of at least so many, lacks a cent. */
  void assertWholeSnapshots(int atLeast) {
    Table table = Observed.table(pipeline, TABLE);
    Map<String, Totals> known = new HashMap<>();
    assertThat(
            Streams.stream(table.snapshots())
                .sorted(Comparator.comparingLong(Snapshot::sequenceNumber))
                .map(snapshot -> Totals.of(table, snapshot, known))
                .dropWhile(totals -> totals.rows() < accounts))
        .as("totals of each snapshot from the end of the copy on")
        .hasSizeGreaterThanOrEqualTo(atLeast)
        .containsOnly(new Totals(accounts, accounts * 100L));
  }

  /** Lets the open transactions end, and fails if a writer did. */
  void stopWriting() {
    assertThat(MoreExecutors.shutdownAndAwaitTermination(threads, Duration.ofMinutes(2))).isTrue();
    schedules.stream().filter(schedule -> !schedule.isCancelled()).forEach(Futures::getUnchecked);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    writers.forEach(Writer::disconnect);
  }
}
