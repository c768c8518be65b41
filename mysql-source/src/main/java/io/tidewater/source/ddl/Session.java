package io.tidewater.source.ddl;

import io.tidewater.source.schema.TableDef;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The settings under which a statement ran.
 *
 * @param exactText its strings mean the characters that we decoded
 * @param temporaryTables it used a temporary table, which may hide a real one of the same name
 * @param updatedDatabases all that it wrote to, triggers included, or empty if MySQL did not say
 * @param names folds the case of database and table names as the server does
 */
public record Session(
    String database,
    long sqlMode,
    boolean explicitTimestampDefaults,
    boolean exactText,
    boolean temporaryTables,
    Set<String> updatedDatabases,
    UnaryOperator<String> names) {
  static final long ANSI_QUOTES = 1 << 2;
  static final long NO_BACKSLASH_ESCAPES = 1 << 20;
  static final long STRICT = 3 << 21;
  static final long NO_ZERO_DATES = 3 << 23;
  static final long ALLOW_INVALID_DATES = 1 << 25;
  static final long PAD_CHAR_TO_FULL_LENGTH = 1L << 31;

  /** How the dictionary prints types. */
  public static final Session PLAIN =
      new Session("", STRICT, true, true, false, Set.of(), UnaryOperator.identity());

  /** Whether rebuilding a table would turn a date such as 30 February into zeroes, and not fail. */
  public boolean zeroesOddDates(TableDef table) {
    return !refusesBadValues(table) && (hasMode(NO_ZERO_DATES) || !hasMode(ALLOW_INVALID_DATES));
  }

  boolean refusesBadValues(TableDef table) {
    return hasMode(STRICT) && table.options().engine().equals("innodb");
  }

  boolean hasMode(long modes) {
    return (sqlMode & modes) != 0;
  }
}
