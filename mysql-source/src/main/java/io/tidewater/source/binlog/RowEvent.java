package io.tidewater.source.binlog;

import io.tidewater.format.TableName;
import io.tidewater.source.schema.TableDef;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Some rows that one statement inserted, updated or deleted in one table. */
public interface RowEvent {
  enum Kind {
    INSERT,
    UPDATE,
    DELETE
  }

  /** An image that the kind of event does not have is empty. */
  interface Visitor {
    void visit(@Nullable Object[] before, @Nullable Object[] after);
  }

  TableName table();

  Kind kind();

  /** False under {@code foreign_key_checks=0}, which turns cascades off. */
  boolean cascades();

  /** False if these are updates that are known to leave all these columns alone. */
  boolean mayChange(BitSet columns);

  /**
   * Gives each row, with a place for each of the table's columns and cells in those asked for.
   *
   * @throws Undecodable if the rows do not fit the table or lack a cell
   */
  void read(TableDef table, BitSet before, BitSet after, Visitor visitor);
}
