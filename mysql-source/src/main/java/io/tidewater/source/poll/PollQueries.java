package io.tidewater.source.poll;

import io.tidewater.format.TableName;
import io.tidewater.source.copy.Database;
import io.tidewater.source.schema.TableDef;
import io.tidewater.source.value.RowMapping;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What polling asks of MySQL. It needs only SELECT, and writes nothing. Safe for several threads.
 */
public interface PollQueries {
  /** The rows of one run, all from one read view. */
  interface Read extends Database.Reader {
    RowMapping mapping();

    /** The least cursor value that it reads, or empty for all rows. */
    String from();

    /**
     * The highest id in it, or the highest time that has passed less the lookback. Empty if there
     * is none.
     */
    String high();
  }

  List<TableName> tablesAndViews();

  TableDef describe(Sync sync);

  /** Any few rows. */
  List<@Nullable Object[]> sample(Sync sync, RowMapping mapping, int rows);

  /**
   * Checks the match key, and starts the query.
   *
   * @param from for the definition that was found, the least cursor value to read, or empty for all
   *     rows
   */
  Read open(Sync sync, Function<TableDef, RowMapping> mappings, Function<RowMapping, String> from);
}
