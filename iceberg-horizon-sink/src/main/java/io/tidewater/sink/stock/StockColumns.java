package io.tidewater.sink.stock;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.tidewater.format.Change;
import io.tidewater.format.Column;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import io.tidewater.format.batch.RowBytes;
import io.tidewater.sink.layout.Form;
import io.tidewater.sink.records.ConnectType;
import io.tidewater.sink.stream.Halt;
import io.tidewater.sink.tables.TableSettings;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a stock connector's table: all that its records have had, each at its widest.
 * Partitions are read in any order, so a record of an older schema can follow one of a newer.
 * Columns are told apart by their names in Iceberg.
 *
 * @param fills in Base64, the row of defaults that a record has in the columns that it lacks
 * @param present the ids of the columns in the newest schema
 * @param presentMicros the time of the first change seen with that schema
 */
record StockColumns(TableShape shape, String fills, Set<Integer> present, long presentMicros) {
  static final String SNAPSHOT_AGAIN =
      "Have the connector snapshot the table into a new topic, and drop the Iceberg table";

  private static final String STAMP = "_emitted_at";

  static StockColumns first(
      TableName table, Schema row, List<String> key, TableSettings settings, long micros) {
    String stamp = STAMP;
    while (row.field(stamp) != null) {
      stamp += "_";
    }
    TableShape bare =
        new TableShape(
            List.of(
                new Column(
                    Column.STAMP,
                    stamp,
                    ValueType.of(ValueType.Kind.TIMESTAMPTZ),
                    "When the connector sent the change")),
            List.of(),
            "");
    StockColumns keyless =
        new StockColumns(bare, pack(bare, new Object[1]), Set.of(), Long.MIN_VALUE)
            .with(table, row, settings, micros);
    return new StockColumns(
        new TableShape(keyless.shape.columns(), keyless.ids(table, key, settings.form()), ""),
        keyless.fills,
        keyless.present,
        micros);
  }

  /** The columns after a record of this schema. */
  StockColumns with(TableName table, Schema row, TableSettings settings, long micros) {
    Form form = settings.form();
    List<Column> columns = new ArrayList<>(shape.columns());
    List<@Nullable Object> defaults = new ArrayList<>(Arrays.asList(defaults()));
    Set<Integer> seen = new TreeSet<>();
    List<String> unannounced = new ArrayList<>();
    int place = -1;
    for (Field field : fields(row)) {
      ConnectType type = ConnectType.of(field, settings.variants());
      int known = placeOf(columns, field.name(), form);
      if (known < 0) {
        columns.add(++place, new Column(columns.size(), field.name(), type.type(), ""));
        defaults.add(place, initial(field.schema(), type));
        if (!form.isRenamed(field.name())) {
          unannounced.add(field.name());
        }
      } else {
        place = known;
        columns.set(place, widest(table, columns.get(place), type.type()));
        defaults.set(place, columns.get(place).type().widen(defaults.get(place)));
      }
      seen.add(columns.get(place).id());
    }
    boolean newest = micros >= presentMicros && !seen.equals(present);
    if (!unannounced.isEmpty() && !seen.containsAll(present)) {
      String gone =
          shape
              .columns()
              .get(shape.indexOf(Sets.difference(present, seen).iterator().next()))
              .name();
      throw new Halt(
          table,
          "its records have %s in one schema and %s in another, and do not tell whether that was a rename"
              .formatted(gone, unannounced.get(0)),
          "If it was, add %1$s:%2$s to its rename-columns, and otherwise %1$s:%1$s"
              .formatted(unannounced.get(0), form.column(gone)));
    }
    TableShape next = new TableShape(columns, shape.key(), "");
    return new StockColumns(
        next,
        pack(next, defaults.toArray()),
        newest ? seen : present,
        newest ? micros : presentMicros);
  }

  /** The change that takes a table with the earlier columns to these. */
  Change.Alter alterFrom(StockColumns earlier) {
    @Nullable Object[] fill = defaults();
    earlier.shape.columns().forEach(column -> fill[shape.indexOf(column.id())] = null);
    return new Change.Alter(earlier.shape, fill);
  }

  @Nullable Object[] defaults() {
    return new RowBytes(shape.types()).read(Base64.getDecoder().decode(fills));
  }

  int placeOf(String name, Form form) {
    return placeOf(shape.columns(), name, form);
  }

  List<Integer> ids(TableName table, List<String> key, Form form) {
    return key.stream()
        .map(name -> {
          int place = placeOf(name, form);
          if (place < 0) {
            throw new Halt(
                table,
                "its key has " + name + ", which is none of its columns",
                "Give each table a topic of its own, and name the key's columns in id-columns");
          }
          return shape.columns().get(place).id();
        })
        .toList();
  }

  static List<Field> fields(Schema row) {
    return row.fields().stream()
        .filter(field -> !StockEvent.MARKERS.contains(field.name()))
        .toList();
  }

  private static int placeOf(List<Column> columns, String name, Form form) {
    return Iterables.indexOf(
        columns,
        column ->
            column.id() != Column.STAMP
                && form.column(column.name()).equalsIgnoreCase(form.column(name)));
  }

  private static Column widest(TableName table, Column column, ValueType type) {
    if (type.widensTo(column.type())) {
      return column;
    }
    if (!column.type().widensTo(type)) {
      throw new Halt(
          table,
          "its column %s changed from %s to %s, and the topic does not tell what became of the old values"
              .formatted(column.name(), column.type().kind(), type.kind()),
          SNAPSHOT_AGAIN);
    }
    return new Column(column.id(), column.name(), type, "");
  }

  /**
   * What MySQL gives old rows. Debezium reports a default of the current time as the start of 1970.
   */
  private static @Nullable Object initial(Schema schema, ConnectType type) {
    Object given = type.cell(schema.defaultValue());
    if (given != null || schema.isOptional()) {
      return type.type().kind().name().startsWith("TIMESTAMP") && Long.valueOf(0).equals(given)
          ? null
          : given;
    }
    return switch (type.type().kind()) {
      case INT -> 0;
      case LONG -> 0L;
      case FLOAT -> 0f;
      case DOUBLE -> 0d;
      case DECIMAL -> BigDecimal.valueOf(0, type.type().scale());
      case STRING -> schema.name() == null ? new Utf8() : null;
      default -> null;
    };
  }

  private static String pack(TableShape shape, @Nullable Object[] row) {
    return Base64.getEncoder()
        .encodeToString(ByteBuffers.toByteArray(new RowBytes(shape.types()).write(row)));
  }
}
