package io.tidewater.sink.commit;

import static java.util.Objects.requireNonNull;

import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.sink.delta.PendingChanges;
import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.stream.Halt;
import io.tidewater.sink.stream.Rewind;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/** Gives a commit the schema that its rows need, in a form that the catalog takes. */
final class Publisher {
  private final TableName name;
  private final PinnedTable table;
  // The schema that the pending changes started from.
  private Schema baseSchema = new Schema();
  // Once the catalog has refused a schema, new columns go last and none moves.
  private boolean keepsOrder;

  Publisher(TableName name, PinnedTable table) {
    this.name = name;
    this.table = table;
  }

  /** To be called when changes start to be collected. */
  void pinSchema() {
    baseSchema = table.metadata().schema();
  }

  /** The table's metadata, with the schema and the comment that go with the changes. */
  TableMetadata.Builder describe(@Nullable PendingChanges pending) {
    TableMetadata base = table.metadata();
    TableMetadata.Builder builder = TableMetadata.buildFrom(base);
    if (pending == null) {
      return builder;
    }
    if (!base.schema().sameSchema(baseSchema)) {
      throw new Rewind("someone else has changed the schema of its Iceberg table");
    }
    Layout layout = pending.layout();
    if (base.formatVersion() < 3 && layout.hasVariants()) {
      throw needsFormatThree(name);
    }
    // A catalog learns of a field id only from a schema, and would otherwise give it out again.
    Schema newest = pending.withNewestField().schemaInOrderOf(base.schema());
    if (newest.highestFieldId() > Math.max(base.lastColumnId(), layout.schema().highestFieldId())) {
      builder.addSchema(newest);
    }
    Schema schema = keepsOrder ? layout.schemaInOrderOf(base.schema()) : layout.schema();
    if (pending.setsSchema() && !schema.sameSchema(base.schema())) {
      try {
        builder.setCurrentSchema(schema, Math.max(layout.lastFieldId(), base.lastColumnId()));
      } catch (IllegalArgumentException e) {
        throw new Halt(
            name,
            "a column has the name of a partition field that the table has or had ("
                + e.getMessage()
                + ")",
            "Give the column another name in its rename-columns");
      }
    }
    if (pending.setsSchema()
        && !layout.shape().doc().equals(base.property(TableProperties.COMMENT, ""))) {
      builder.setProperties(Map.of(TableProperties.COMMENT, layout.shape().doc()));
    }
    return builder;
  }

  static Halt needsFormatThree(TableName name) {
    return new Halt(
        name,
        "it has a variant column, which needs Iceberg's format 3",
        "Set iceberg.tables.auto-create-props.format-version to 3, and upgrade or drop the Iceberg"
            + " table if it exists");
  }

  /** Sends the commit. If its schema is refused, the next attempt moves no column. */
  void publish(BaseTable staged, @Nullable PendingChanges pending) {
    Schema old = table.metadata().schema();
    try {
      table.publish(staged);
    } catch (Halt e) {
      if (!e.isOfRequest() || staged.schema().sameSchema(old)) {
        throw e;
      }
      String reply = requireNonNull(e.getCause()).getMessage();
      if (requireNonNull(pending).layout().schemaInOrderOf(old).sameSchema(staged.schema())) {
        throw new ReplicationException(
            name,
            "the catalog refused its new schema (" + reply + ")",
            "Rename or exclude any column whose name it refuses. Then name the table in the"
                + " source's recopy.tables, and restart this task");
      }
      keepsOrder = true;
      throw new IllegalStateException(
          "The catalog refused the new schema, so columns will keep their order: " + reply);
    }
  }
}
