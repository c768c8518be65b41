package io.tidewater.benchmarks;

import static java.util.stream.Collectors.joining;

import io.tidewater.sandbox.mysql.Session;
import java.util.Random;

/** A table of twelve mixed columns, and the writes that fill and change it. */
final class Orders {
  static final String TABLE = "orders";

  private static final int ROWS_PER_LOAD = 20_000;
  private static final int INSERTS = 30;
  private static final int UPDATES = 60;
  private static final int DELETES = 10;

  private final Session mysql;
  private final Random random = new Random(1);
  private long lastId;

  Orders(Session mysql) {
    this.mysql = mysql;
    mysql.execute(
        """
        CREATE TABLE orders (
          id BIGINT PRIMARY KEY,
          customer_id INT NOT NULL,
          reference CHAR(12) NOT NULL,
          email VARCHAR(100) NOT NULL,
          status ENUM('placed', 'paid', 'shipped', 'delivered') NOT NULL,
          quantity SMALLINT NOT NULL,
          amount DECIMAL(12,2) NOT NULL,
          weight DOUBLE,
          due DATE,
          placed DATETIME(6) NOT NULL,
          changed TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
          note VARCHAR(255));
        SET cte_max_recursion_depth = %s
        """
            .formatted(ROWS_PER_LOAD));
  }

  /** The highest key so far. The last statement of every write inserts it. */
  long lastId() {
    return lastId;
  }

  void load(long rows) {
    for (long left = rows; left > 0; left -= ROWS_PER_LOAD) {
      mysql.execute(insert(Math.min(left, ROWS_PER_LOAD)));
    }
  }

  /** Changes at least that many rows, about a hundred a transaction, and returns how many. */
  long change(long atLeast) {
    long changed = 0;
    while (changed < atLeast) {
      changed +=
          mysql.execute(
              """
              BEGIN;
              UPDATE orders SET status = 1 + MOD(status, 4), amount = amount + 0.01 WHERE id IN (%s);
              DELETE FROM orders WHERE id IN (%s);
              %s;
              COMMIT
              """
                  .formatted(randomKeys(UPDATES), randomKeys(DELETES), insert(INSERTS)));
    }
    return changed;
  }

  private String randomKeys(int count) {
    return random.longs(count, 1, lastId + 1).mapToObj(Long::toString).collect(joining(","));
  }

  // The values come from hashes of the key, so that they compress no better than real ones.
  private String insert(long rows) {
    long first = lastId + 1;
    lastId += rows;
    return """
    INSERT INTO orders
    WITH RECURSIVE ids (n) AS (SELECT CAST(%s AS SIGNED) UNION ALL SELECT n + 1 FROM ids WHERE n < %s)
    SELECT n, MOD(h, 500000), UPPER(LEFT(MD5(n), 12)), CONCAT('customer', MOD(h, 500000), '@example.com'),
      1 + MOD(h, 4), 1 + MOD(h, 19), MOD(h, 99991) / 100, IF(MOD(h, 10) = 0, NULL, MOD(h, 30011) / 1e3),
      DATE '2025-01-01' + INTERVAL MOD(h, 730) DAY,
      TIMESTAMP '2024-01-01 00:00:00' + INTERVAL (n * 1000000 + MOD(h, 999983)) MICROSECOND, NOW(3),
      IF(MOD(h, 3) = 0, NULL, CONCAT('Leave at door ', MOD(h, 997), ', code ', RIGHT(MD5(n), 8 + MOD(h, 17))))
    FROM (SELECT n, CRC32(n) AS h FROM ids) hashed
    """
        .formatted(first, lastId);
  }
}
