package io.tidewater.source.ddl;

import io.tidewater.format.TableName;
import io.tidewater.source.schema.TableDef;
import java.time.DateTimeException;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** What a statement in the binlog does to tables. */
public sealed interface Statement {
  record Harmless() implements Statement {}

  record Truncate(TableName table) implements Statement {}

  record Alter(Set<TableName> tables, Session session, Function<TableDef, Altered> change)
      implements Statement {
    /** Throws {@link Unsure} for a change that cannot be followed in place. */
    public Altered applyTo(TableDef table) {
      try {
        return change.apply(table);
      } catch (IllegalArgumentException
          | IndexOutOfBoundsException
          | ArithmeticException
          | DateTimeException e) {
        throw new Unsure(Tokens.UNREAD);
      }
    }
  }

  /** Leaves a table alone if there is one. */
  record CreateIfAbsent(TableName table) implements Statement {}

  /** Makes, drops or swaps these tables. */
  record Replace(Set<TableName> tables, String reason) implements Statement {}

  /** May have done anything to the tables that match, and may have made new ones. */
  record Opaque(Predicate<TableName> tables, String reason) implements Statement {}

  /** May have changed rows of the tables that match, without row events. */
  record Write(Predicate<TableName> tables, String reason) implements Statement {}
}
