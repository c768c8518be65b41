package io.tidewater.source.rows;

import io.tidewater.format.Change;
import io.tidewater.format.Column;
import io.tidewater.format.Invalid;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import io.tidewater.source.value.Numbers;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * The Connect schemas of one table shape, with Debezium's names and logical types. No field has a
 * default, so no converter can put one in place of NULL.
 */
final class EnvelopeSchema {
  private static final Schema SOURCE =
      SchemaBuilder.struct()
          .name("io.tidewater.Source")
          .field("connector", Schema.STRING_SCHEMA)
          .field("name", Schema.STRING_SCHEMA)
          .field("ts_ms", Schema.INT64_SCHEMA)
          .field("ts_us", Schema.INT64_SCHEMA)
          .field("snapshot", Schema.STRING_SCHEMA)
          .field("db", Schema.STRING_SCHEMA)
          .field("table", Schema.STRING_SCHEMA)
          .field("gtid", Schema.OPTIONAL_STRING_SCHEMA)
          .build();

  private final String prefix;
  private final TableName table;
  private final TableShape shape;
  private final int[] identity;
  private final Schema row;
  private final Schema key;
  private final Schema envelope;

  /** With {@code anyNames}, columns keep names that Avro would refuse. */
  EnvelopeSchema(String prefix, TableName table, TableShape shape, boolean anyNames) {
    this.prefix = prefix;
    this.table = table;
    this.shape = shape;
    this.identity = shape.identity();
    String namespace = plain(prefix) + "." + plain(table.database()) + "." + plain(table.table());
    SchemaBuilder cells = SchemaBuilder.struct().name(namespace + ".Value").optional();
    for (Column column : shape.columns()) {
      String name = anyNames ? column.name() : plain(column.name());
      while (cells.field(name) != null) {
        name += "_";
      }
      cells.field(name, schema(column.type()).optional().build());
    }
    this.row = cells.build();
    SchemaBuilder keys = SchemaBuilder.struct().name(namespace + ".Key");
    Arrays.stream(identity)
        .mapToObj(row.fields()::get)
        .forEach(field -> keys.field(field.name(), field.schema()));
    this.key = keys.build();
    this.envelope =
        SchemaBuilder.struct()
            .name(namespace + ".Envelope")
            .field("before", row)
            .field("after", row)
            .field("source", SOURCE)
            .field("op", Schema.STRING_SCHEMA)
            .field("ts_ms", Schema.INT64_SCHEMA)
            .field("ts_us", Schema.INT64_SCHEMA)
            .build();
  }

  TableShape shape() {
    return shape;
  }

  @Nullable Struct key(@Nullable Object[] cells) {
    if (!shape.keyed()) {
      return null;
    }
    Struct struct = new Struct(key);
    for (int i = 0; i < identity.length; i++) {
      struct.put(key.fields().get(i), value(identity[i], cells));
    }
    return struct;
  }

  Struct envelope(
      String op,
      @Nullable Object @Nullable [] before,
      @Nullable Object @Nullable [] after,
      long micros,
      @Nullable String gtid) {
    long now = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    return new Struct(envelope)
        .put("before", before == null ? null : row(before))
        .put("after", after == null ? null : row(after))
        .put(
            "source",
            new Struct(SOURCE)
                .put("connector", "mysql")
                .put("name", prefix)
                .put("ts_ms", micros / 1000)
                .put("ts_us", micros)
                .put("snapshot", Boolean.toString(op.equals("r")))
                .put("db", table.database())
                .put("table", table.table())
                .put("gtid", gtid))
        .put("op", op)
        .put("ts_ms", now / 1000)
        .put("ts_us", now);
  }

  private Struct row(@Nullable Object[] cells) {
    Struct struct = new Struct(row);
    for (int i = 0; i < cells.length; i++) {
      struct.put(row.fields().get(i), value(i, cells));
    }
    return struct;
  }

  private @Nullable Object value(int place, @Nullable Object[] cells) {
    Object cell = cells[place];
    if (cell == null || cell instanceof Invalid) {
      return null;
    }
    return switch (shape.columns().get(place).type().kind()) {
      case STRING, VARIANT -> cell.toString();
      case BINARY -> Numbers.bytes(((ByteBuffer) cell).duplicate(), Change.cellBytes(cell));
      case TIMESTAMPTZ -> Instant.EPOCH.plus((Long) cell, ChronoUnit.MICROS).toString();
      default -> cell;
    };
  }

  private static SchemaBuilder schema(ValueType type) {
    return switch (type.kind()) {
      case BOOLEAN -> SchemaBuilder.bool();
      case INT -> SchemaBuilder.int32();
      case LONG -> SchemaBuilder.int64();
      case FLOAT -> SchemaBuilder.float32();
      case DOUBLE -> SchemaBuilder.float64();
      case DECIMAL ->
          Decimal.builder(type.scale())
              .parameter("connect.decimal.precision", Integer.toString(type.precision()));
      case DATE -> io.debezium.time.Date.builder();
      case TIME -> io.debezium.time.MicroTime.builder();
      case TIMESTAMP -> io.debezium.time.MicroTimestamp.builder();
      case TIMESTAMPTZ -> io.debezium.time.ZonedTimestamp.builder();
      case STRING -> SchemaBuilder.string();
      case VARIANT -> io.debezium.data.Json.builder();
      case BINARY -> SchemaBuilder.bytes();
      case FLOAT_LIST -> SchemaBuilder.array(Schema.FLOAT32_SCHEMA);
    };
  }

  private static String plain(String name) {
    return name.replaceAll("[^A-Za-z0-9_]", "_").replaceFirst("^(?=\\d)", "_");
  }
}
