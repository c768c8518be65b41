package io.tidewater.benchmarks.tables;

import static java.util.stream.Collectors.joining;

import io.tidewater.sandbox.mysql.Session;
import java.util.Random;

/** A table in MySQL, and seeded writes to it: 60% updates, 10% deletes and 30% inserts. */
public final class Rows {
  private static final int ROWS_A_LOAD = 10_000;
  private static final int STATEMENTS_A_CALL = 100;

  private final Session mysql;
  private final String table;
  private final Shape shape;
  private final Random random = new Random(1);
  private long last;

  public Rows(Session mysql, String table, Shape shape) {
    this.mysql = mysql;
    this.table = table;
    this.shape = shape;
    mysql.execute(
        "SET cte_max_recursion_depth = %s; CREATE TABLE %s (%s)"
            .formatted(ROWS_A_LOAD, table, shape.columns()));
  }

  /** For rows that are there before any copy, so the binlog need not have them. */
  public void load(long rows) {
    mysql.execute("SET sql_log_bin = 0");
    add(rows);
    mysql.execute("SET sql_log_bin = 1");
  }

  public void add(long rows) {
    for (long left = rows; left > 0; left -= ROWS_A_LOAD) {
      mysql.execute(insert(Math.min(left, ROWS_A_LOAD)));
    }
  }

  /** Changes at least that many rows, a hundred to a transaction, and returns how many. */
  public long change(long atLeast) {
    long changed = 0;
    while (changed < atLeast) {
      changed += transaction(100);
    }
    return changed;
  }

  /** One transaction. It changes fewer rows where it picks a deleted one. */
  public long transaction(int rows) {
    return mysql.execute(
        String.join(
            ";",
            "BEGIN",
            update(rows * 6 / 10),
            delete(rows / 10),
            insert(rows * 3L / 10),
            "COMMIT"));
  }

  /** As {@link #change}, with each row in a transaction of its own. */
  public long changeOneByOne(long atLeast) {
    long changed = 0;
    while (changed < atLeast) {
      changed +=
          mysql.execute(
              random
                  .ints(STATEMENTS_A_CALL, 0, 10)
                  .mapToObj(kind ->
                      kind < 6
                          ? update(1)
                          : kind == 6
                              ? delete(1)
                              : insertFrom("(SELECT " + ++last + " AS n) ids", ""))
                  .collect(joining(";")));
    }
    return changed;
  }

  private String update(int rows) {
    return "UPDATE " + table + " SET " + shape.update() + where(rows);
  }

  private String delete(int rows) {
    return "DELETE FROM " + table + where(rows);
  }

  private String where(int rows) {
    long first = 1 + (long) (last * (1 - shape.hotShare()));
    return random
        .longs(rows, first, last + 1)
        .mapToObj(shape.keyOf())
        .collect(joining(",", " WHERE " + shape.key() + " IN (", ")"));
  }

  private String insert(long rows) {
    last += rows;
    return insertFrom(
        "ids",
        "WITH RECURSIVE ids (n) AS (SELECT CAST(%s AS SIGNED) UNION ALL SELECT n + 1 FROM ids WHERE n < %s)"
            .formatted(last - rows + 1, last));
  }

  private String insertFrom(String numbers, String with) {
    return "INSERT INTO %s %s SELECT %s FROM (SELECT n, CRC32(n) AS h FROM %s) hashed"
        .formatted(table, with, shape.values(), numbers);
  }
}
