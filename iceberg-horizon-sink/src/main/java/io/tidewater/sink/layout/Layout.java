package io.tidewater.sink.layout;

import com.google.common.base.Strings;
import io.tidewater.format.Column;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A shape with its Iceberg schema: the shape's columns in order, and then the added ones. */
public record Layout(TableShape shape, NameCase names, Schema schema, int lastFieldId) {
  /** Offsets of the added columns from the end of the shape's. */
  public static final int OP = 0;

  public static final int SOURCE_TS = 1;
  public static final int SYNCED_AT = 2;
  public static final int INVALID_VALUES = 3;

  /** Lays out a table whose rows are all new. A field of the same name and type keeps its id. */
  public static Layout fresh(TableShape shape, NameCase names, Schema old, int lastFieldId) {
    List<NestedField> wanted = fields(shape, names);
    return assign(
        shape,
        names,
        lastFieldId,
        index -> {
          NestedField field = old.asStruct().field(wanted.get(index).name());
          return field != null && sameType(field.type(), wanted.get(index).type()) ? field : null;
        });
  }

  /** Finds a shape in the schema of a table that already has it. */
  public static Layout existing(
      TableName table, TableShape shape, NameCase names, TableMetadata metadata) {
    Layout layout = fresh(shape, names, metadata.schema(), metadata.lastColumnId());
    for (NestedField field : layout.schema.columns()) {
      if (field.fieldId() > metadata.lastColumnId()) {
        throw new ReplicationException(
            table,
            "its Iceberg table has no column " + field.name() + " of type " + field.type(),
            "Undo the change made to the Iceberg table, or name the table in the source's"
                + " recopy.tables");
      }
    }
    return layout;
  }

  /** Follows a change of shape in place: each column keeps its field id, whatever its name. */
  public Layout alteredTo(TableShape next) {
    return assign(
        next,
        names,
        lastFieldId,
        index -> {
          int added = index - next.columns().size();
          int old = added >= 0 ? width() + added : shape.indexOf(next.columns().get(index).id());
          return old < 0 ? null : field(old);
        });
  }

  /** The schema with the fields of an older one in their old order, and new ones after them. */
  public Schema schemaInOrderOf(Schema old) {
    List<Integer> ids = old.columns().stream().map(NestedField::fieldId).toList();
    return new Schema(
        schema.columns().stream()
            .sorted(
                Comparator.comparingInt(
                    field ->
                        ids.contains(field.fieldId()) ? ids.indexOf(field.fieldId()) : ids.size()))
            .toList());
  }

  /** The number of the shape's columns. */
  public int width() {
    return shape.columns().size();
  }

  public NestedField field(int index) {
    return schema.columns().get(index);
  }

  /** The ids of the fields that the key index hashes. */
  public List<Integer> identity() {
    return Arrays.stream(shape.identity()).mapToObj(index -> field(index).fieldId()).toList();
  }

  private static Layout assign(
      TableShape shape, NameCase names, int lastFieldId, IntFunction<@Nullable NestedField> kept) {
    AtomicInteger ids = new AtomicInteger(lastFieldId);
    List<NestedField> fields = new ArrayList<>();
    for (NestedField wanted : fields(shape, names)) {
      NestedField old = kept.apply(fields.size());
      int id = old != null ? old.fieldId() : ids.incrementAndGet();
      Type type =
          old != null && old.type().isNestedType()
              ? old.type()
              : TypeUtil.assignFreshIds(wanted.type(), ids::incrementAndGet);
      fields.add(NestedField.optional(id, wanted.name(), type, wanted.doc()));
    }
    return new Layout(shape, names, new Schema(fields), ids.get());
  }

  /** Every field is optional: even a NOT NULL column may hold an invalid value. */
  private static List<NestedField> fields(TableShape shape, NameCase names) {
    List<NestedField> fields = new ArrayList<>();
    for (Column column : shape.columns()) {
      fields.add(
          NestedField.optional(
              0, column.name(), type(column.type()), Strings.emptyToNull(column.doc())));
    }
    Type text = Types.StringType.get();
    fields.add(added(shape, "_op", text, "r if copied, c if inserted, u if updated"));
    fields.add(
        added(
            shape,
            "_source_ts",
            Types.TimestampType.withZone(),
            "When MySQL committed the change, or the row was copied"));
    fields.add(
        added(shape, "_synced_at", Types.TimestampType.withZone(), "When the sink wrote the row"));
    fields.add(
        added(
            shape,
            "_invalid_values",
            Types.MapType.ofRequired(1, 2, text, text),
            "By column name, the text of values that the column's type cannot hold"));
    return fields.stream()
        .map(field -> NestedField.from(field).withName(names.of(field.name())).build())
        .toList();
  }

  private static NestedField added(TableShape shape, String name, Type type, String doc) {
    return shape.columns().stream().anyMatch(column -> column.name().equalsIgnoreCase(name))
        ? added(shape, name + "_", type, doc)
        : NestedField.optional(0, name, type, doc);
  }

  private static boolean sameType(Type a, Type b) {
    return a.toString().equals(b.toString()); // Leaves out the ids of nested fields.
  }

  private static Type type(ValueType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Types.BooleanType.get();
      case INT -> Types.IntegerType.get();
      case LONG -> Types.LongType.get();
      case FLOAT -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case DECIMAL -> Types.DecimalType.of(type.precision(), type.scale());
      case DATE -> Types.DateType.get();
      case TIME -> Types.TimeType.get();
      case TIMESTAMP -> Types.TimestampType.withoutZone();
      case TIMESTAMPTZ -> Types.TimestampType.withZone();
      case STRING -> Types.StringType.get();
      case BINARY -> Types.BinaryType.get();
      case FLOAT_LIST -> Types.ListType.ofRequired(1, Types.FloatType.get());
    };
  }
}
