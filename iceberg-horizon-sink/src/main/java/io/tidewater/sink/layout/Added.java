package io.tidewater.sink.layout;

import io.tidewater.format.TableShape;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The columns that the sink adds. Their docs tell them from the source's, whatever their names.
 * Tables hold those docs, so never reword one.
 */
@SuppressWarnings("ImmutableEnumChecker") // Iceberg's types do not change.
public enum Added {
  OP("_op", Types.StringType.get(), "r if copied, c if inserted, u if updated, d if deleted"),
  SOURCE_TS(
      "_source_ts",
      Types.TimestampType.withZone(),
      "When MySQL committed the change, or the row was copied"),
  SYNCED_AT("_synced_at", Types.TimestampType.withZone(), "When the sink wrote the row"),
  INVALID_VALUES(
      "_invalid_values",
      Types.MapType.ofRequired(1, 2, Types.StringType.get(), Types.StringType.get()),
      "By column name, the text of values that the column's type cannot hold"),
  DELETED("_deleted", Types.BooleanType.get(), "Whether MySQL no longer has the row"),
  VALID_FROM("_valid_from", Types.TimestampType.withZone(), "When this version of the row began"),
  VALID_TO(
      "_valid_to", Types.TimestampType.withZone(), "When this version of the row ended, or null"),
  SEQ("_seq", Types.LongType.get(), "Rises with the order of the table's changes"),
  KEY_HASH("", Types.StringType.get(), "128 bits of XXH3 over the row's key");

  private final String column;
  private final Type type;
  private final String doc;

  Added(String column, Type type, String doc) {
    this.column = column;
    this.type = type;
    this.doc = doc;
  }

  /** A rename of its name is meant for it, unless the source has a column of that name. */
  NestedField field(Form form, TableShape shape) {
    String name = this == KEY_HASH ? form.keyHash() : column;
    boolean taken = shape.columns().stream().anyMatch(other -> other.name().equalsIgnoreCase(name));
    return NestedField.optional(0, taken ? form.names().of(name) : form.column(name), type, doc);
  }

  public boolean is(NestedField field) {
    return doc.equals(field.doc());
  }
}
