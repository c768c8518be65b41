package io.tidewater.source.copy;

import io.tidewater.format.Change;
import io.tidewater.format.Position;
import io.tidewater.format.TableName;
import io.tidewater.source.schema.Lineage;
import io.tidewater.source.schema.TableDef;
import io.tidewater.source.value.RowMapping;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the source asks of MySQL, beside the binlog. Safe for several threads. */
public interface Database {
  /** A lock was in the way, and a later try may succeed. */
  final class Busy extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Busy(String message) {
      super(message);
    }
  }

  /**
   * A table's definition, which holds when the stream reaches {@code head}.
   *
   * @param lineage null if there is no such table
   */
  record Description(@Nullable Lineage lineage, long head) {}

  /** Keys above one bound and up to the other, which only MySQL compares. Empty is unbounded. */
  record KeyRange(List<String> after, List<String> through) {}

  /** Mapped rows. If they are not {@code complete}, more were left unread to save memory. */
  record Rows(List<@Nullable Object[]> rows, long bytes, boolean complete) {}

  /** The result of one query, a chunk at a time. */
  interface Reader extends AutoCloseable {
    Rows next(RowMapping mapping);

    @Override
    void close();
  }

  /** All of a table as one read view sees it. */
  interface View extends Reader {
    Description description();

    /** Whether the view is known to have a transaction, which starts at a coordinate. */
    boolean has(Change.Begin transaction, long coordinate);
  }

  /** The coordinate of the end of the binlog. */
  long head();

  List<TableName> tables();

  /** What the server's statistics say, which can be far off. */
  OptionalLong estimateRows(TableName table);

  /** Describes a table that is about to be copied. */
  Description describe(TableName table);

  /** Describes a known table. Without a primary key, its key stays for as long as it is fit. */
  Description audit(TableDef table);

  /** The key that has {@code rows} rows of the range up to it, if any come after it. */
  Optional<List<String>> split(TableDef table, KeyRange range, int rows);

  /** Reads a range, in a state that has at least the {@code streamed} transactions. */
  Rows read(RowMapping mapping, KeyRange range, Position streamed);

  /**
   * Opens a view that has at least the {@code streamed} transactions, and none after the head of
   * its description.
   *
   * @param lock hold writers off while it opens, if that is allowed, so that it has all up to then
   */
  View open(
      TableName table, Function<TableDef, RowMapping> mappings, Position streamed, boolean lock);
}
