package io.tidewater.trials.soak;

import static java.util.stream.Collectors.joining;

import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.mysql.Session;
import io.tidewater.sandbox.mysql.SqlFailure;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Moves money within each book, one transaction a call, and outlasts a crash of MySQL. */
final class Teller implements Runnable, AutoCloseable {
  private static final int NO_CONNECTION = 0;

  private final MySqlServer mysql;
  private final String database;
  private final Random random;
  private final AtomicLong committed = new AtomicLong();
  private long nextKey = Book.SLOTS;
  private @Nullable Session session;

  Teller(MySqlServer mysql, String database, Random random) {
    this.mysql = mysql;
    this.database = database;
    this.random = random;
  }

  long committed() {
    return committed.get();
  }

  @Override
  public synchronized void run() {
    try {
      if (session == null) {
        session = mysql.session();
        session.execute("USE " + database);
      }
      String transfers = Arrays.stream(Book.values()).map(this::transfer).collect(joining());
      boolean keep = random.nextInt(10) > 0;
      session.execute("BEGIN;" + transfers + (keep ? "COMMIT" : "ROLLBACK"));
      committed.addAndGet(keep ? 1 : 0);
    } catch (SqlFailure e) {
      if (e.code() != NO_CONNECTION) {
        throw e;
      }
      close();
    }
  }

  private String transfer(Book book) {
    int width = random.nextInt(100) == 0 ? 300 : 1;
    int from = random.nextInt(Book.SLOTS - width + 1);
    int amount = 1 + random.nextInt(50);
    String change = "UPDATE " + book.table() + " SET version = version + 1, ";
    return change
        + "balance = balance - %d WHERE slot >= %d AND slot < %d;"
            .formatted(amount, from, from + width)
        + move(book, random.nextInt(Book.SLOTS))
        + change
        + "balance = balance + %d WHERE slot = %d;"
            .formatted(amount * width, random.nextInt(Book.SLOTS));
  }

  private String move(Book book, int slot) {
    String statements =
        random.nextBoolean()
            ? "UPDATE %1$s SET version = version + 1, id = %2$s WHERE slot = %3$d;"
            : """
            SELECT balance, version INTO @balance, @version FROM %1$s WHERE slot = %3$d;
            DELETE FROM %1$s WHERE slot = %3$d;
            INSERT INTO %1$s VALUES (%2$s, %3$d, @balance, @version + 1);
            """;
    return statements.formatted(book.table(), book.key(nextKey++), slot);
  }

  @Override
  public synchronized void close() {
    Session open = session;
    session = null;
    if (open != null) {
      open.close();
    }
  }
}
