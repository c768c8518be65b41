package io.tidewater.trials.soak;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.stream.IntStream;

/** A table of accounts. An account keeps its slot when its key changes. */
enum Book {
  ACCOUNTS("BIGINT", "%d"),
  WALLETS("VARCHAR(40)", "CONCAT('é', MD5(%d))");

  static final int SLOTS = 5000;
  static final long OPENING_BALANCE = 100;

  private final String keyType;
  private final String keyFormat;

  Book(String keyType, String keyFormat) {
    this.keyType = keyType;
    this.keyFormat = keyFormat;
  }

  String table() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** An expression that gives each number a key of its own. */
  String key(long number) {
    return keyFormat.formatted(number);
  }

  /** Statements that make and fill the table. Each change to a row raises its version. */
  String opening() {
    return """
    CREATE TABLE %1$s (id %2$s PRIMARY KEY, slot INT NOT NULL, balance BIGINT NOT NULL,
      version BIGINT NOT NULL, KEY (slot));
    INSERT INTO %1$s VALUES %3$s
    """
        .formatted(
            table(),
            keyType,
            IntStream.range(0, SLOTS)
                .mapToObj(slot -> "(%s, %d, %d, 0)".formatted(key(slot), slot, OPENING_BALANCE))
                .collect(joining(", ")));
  }
}
