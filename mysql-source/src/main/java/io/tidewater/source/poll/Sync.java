package io.tidewater.source.poll;

import io.tidewater.format.MergeMode;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.schema.Key;
import io.tidewater.source.schema.TableDef;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How one table, view or query is polled.
 *
 * @param query empty for a table or view
 * @param cursor the column that rises with each change; empty for a full refresh
 * @param reconcile how often a cursor's run reads all rows; zero for never
 * @param match the columns that tell rows apart; empty for the table's key
 * @param blame for the last part of a setting's name, its whole name if it was given for just this
 *     sync
 */
public record Sync(
    TableName name,
    String query,
    Schedule schedule,
    boolean byCursor,
    String cursor,
    Duration lookback,
    Duration reconcile,
    MergeMode writes,
    List<String> match,
    Function<String, Optional<String>> blame) {
  static final String QUERY = "query";
  static final String CURSOR = "cursor.column";
  static final String MATCH = "match.columns";

  /** Null if each run simply replaces the table. */
  public @Nullable MergeMode merge() {
    return !byCursor && writes == MergeMode.UPSERT ? null : writes;
  }

  /** The definition under this sync's key. Throws unless it has all that the sync needs. */
  public TableDef fit(TableDef found) {
    if (byCursor
        && (found.indexOf(cursor) < 0
            || !(isTime(found.column(cursor).type()) || isNumber(found.column(cursor).type())))) {
      throw fault(
          CURSOR,
          cursor.isEmpty()
              ? "it has no cursor column"
              : "it has no date, timestamp or integer column " + cursor,
          "Set " + setting(CURSOR) + ", or its mode to full-refresh");
    }
    for (String column : match) {
      if (found.indexOf(column) < 0) {
        throw fault(MATCH, "it has no column " + column, "Set " + setting(MATCH));
      }
    }
    if (match.isEmpty() && !found.keyed() && merge() != null) {
      throw fault(MATCH, "it has no key to match its rows on", "Set " + setting(MATCH));
    }
    List<String> key = match.stream().map(column -> found.column(column).name()).toList();
    return key.isEmpty() || Set.copyOf(key).equals(Set.copyOf(found.key().columns()))
        ? found
        : new TableDef(
            name,
            found.columns(),
            found.lastColumnId(),
            new Key("", key, Collections.nCopies(key.size(), false), false),
            List.of(),
            found.options());
  }

  public ReplicationException badMatch(TableDef table, String fault) {
    return fault(
        MATCH,
        "its match key (%s) is %s".formatted(String.join(", ", table.key().columns()), fault),
        "Mend the rows, or change " + setting(MATCH));
  }

  public ReplicationException badQuery(String reply) {
    return fault(
        QUERY,
        "MySQL cannot read it (" + reply + ")",
        query.isEmpty()
            ? "Mend it or the user's grants, or exclude it"
            : "Make " + setting(QUERY) + " one SELECT whose columns each have their own name");
  }

  public static boolean isTime(ColumnType type) {
    return type.kind() == ColumnType.Kind.DATE
        || type.kind() == ColumnType.Kind.DATETIME
        || type.kind() == ColumnType.Kind.TIMESTAMP;
  }

  private static boolean isNumber(ColumnType type) {
    return type.integerBits() > 0 || (type.kind() == ColumnType.Kind.DECIMAL && type.scale() == 0);
  }

  private String setting(String last) {
    return SyncRules.NAMED + name + "." + last;
  }

  private ReplicationException fault(String last, String cause, String cure) {
    ReplicationException fault = new ReplicationException(name, cause, cure);
    return blame.apply(last).map(fault::about).orElse(fault);
  }
}
