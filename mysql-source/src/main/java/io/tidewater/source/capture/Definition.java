package io.tidewater.source.capture;

import io.tidewater.format.Change;
import io.tidewater.format.TableName;
import io.tidewater.source.binlog.RowEvent;
import io.tidewater.source.journal.History;
import io.tidewater.source.schema.Lineage;
import io.tidewater.source.value.RowMapping;
import io.tidewater.source.value.TypeOptions;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A table's lineage with all that follows from it, valid until the next schema change. */
record Definition(
    Lineage lineage,
    String key,
    RowMapping mapping,
    CascadeWatch cascades,
    Set<TableName> watched) {
  static Definition of(Lineage lineage, History history, TypeOptions types) {
    RowMapping mapping = new RowMapping(lineage.table(), types);
    return new Definition(
        lineage,
        history.store(lineage),
        mapping,
        new CascadeWatch(lineage, mapping),
        lineage.names());
  }

  /** Gives the changes in an event of the table itself. */
  void read(RowEvent event, boolean wholeBefore, Consumer<Change.Logged> out) {
    event.read(
        lineage.table(),
        wholeBefore ? mapping.sent() : mapping.identity(),
        mapping.sent(),
        (before, after) ->
            out.accept(
                switch (event.kind()) {
                  case INSERT -> new Change.Insert(mapping.map(after));
                  case UPDATE -> new Change.Update(mapping.map(before), mapping.map(after));
                  case DELETE -> new Change.Delete(mapping.map(before));
                }));
  }

  /** The change that takes the sink from an earlier definition to this one. */
  Change.Alter alterFrom(Definition earlier, Map<Integer, Object> fills) {
    Object[] row =
        lineage.table().columns().stream().map(column -> fills.get(column.id())).toArray();
    return new Change.Alter(earlier.mapping.shape(), mapping.map(row));
  }
}
