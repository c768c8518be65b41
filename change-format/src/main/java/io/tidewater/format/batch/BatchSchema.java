package io.tidewater.format.batch;

import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;

/** The Avro schema that describes what {@link ChangeCodec} writes. */
final class BatchSchema {
  static final int BEGIN = 0;
  static final int INSERT = 1;
  static final int UPDATE = 2;
  static final int DELETE = 3;
  static final int CASCADE = 4;
  static final int TRUNCATE = 5;
  static final int ALTER = 6;
  static final int COPIED = 7;
  static final int COPY_END = 8;
  static final int DROPPED = 9;

  private static final Pattern PLAIN = Pattern.compile("[A-Za-z][A-Za-z0-9_]*");

  private BatchSchema() {}

  static Schema of(TableShape shape) {
    Schema text = Schema.create(Schema.Type.STRING);
    Schema nothing = Schema.create(Schema.Type.NULL);
    Schema invalid = named("Invalid", new Field("text", text));
    Schema row =
        named(
            "Row",
            shape.columns().stream()
                .map(column ->
                    new Field(
                        PLAIN.matcher(column.name()).matches() ? column.name() : "_" + column.id(),
                        Schema.createUnion(nothing, cell(column.type()), invalid)))
                .toArray(Field[]::new));
    Schema instant = cell(ValueType.of(ValueType.Kind.TIMESTAMPTZ));
    Schema change =
        Schema.createUnion(
            named(
                "Begin",
                new Field("origin", text),
                new Field("number", Schema.create(Schema.Type.LONG)),
                new Field("time", instant)),
            named("Insert", new Field("row", row)),
            named("Update", new Field("before", row), new Field("after", row)),
            named("Delete", new Field("before", row)),
            named(
                "Cascade",
                new Field("match", row),
                new Field("set", Schema.createUnion(nothing, row))),
            named("Truncate"),
            named("Alter", new Field("previous", text), new Field("fill", row)),
            named("Copied", new Field("row", row), new Field("time", instant)),
            named("CopyEnd"),
            named("Dropped"));
    return named(
        "Batch",
        new Field("shape", text),
        new Field("position", text),
        new Field("changes", Schema.createArray(change)));
  }

  private static Schema named(String name, Field... fields) {
    return Schema.createRecord(name, null, "io.tidewater", false, List.of(fields));
  }

  private static Schema cell(ValueType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
      case INT -> Schema.create(Schema.Type.INT);
      case LONG -> Schema.create(Schema.Type.LONG);
      case FLOAT -> Schema.create(Schema.Type.FLOAT);
      case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
      case DECIMAL ->
          LogicalTypes.decimal(type.precision(), type.scale())
              .addToSchema(Schema.create(Schema.Type.BYTES));
      case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
      case TIME -> LogicalTypes.timeMicros().addToSchema(Schema.create(Schema.Type.LONG));
      case TIMESTAMP ->
          LogicalTypes.localTimestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
      case TIMESTAMPTZ ->
          LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
      case STRING, VARIANT -> Schema.create(Schema.Type.STRING);
      case BINARY -> Schema.create(Schema.Type.BYTES);
      case FLOAT_LIST -> Schema.createArray(Schema.create(Schema.Type.FLOAT));
    };
  }
}
