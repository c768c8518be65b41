package io.tidewater.sink.stock;

import io.tidewater.format.TableName;
import io.tidewater.sink.layout.WriteMode;
import io.tidewater.sink.records.ConnectType;
import io.tidewater.sink.stream.Halt;
import io.tidewater.sink.tables.TableSettings;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;

/** Finds a stock table's key, and makes sure that its records can be applied by that key. */
final class StockKeys {
  private final TableName table;
  private final TableSettings settings;
  private final Set<Integer> partitions;
  private final Set<List<Object>> checked = new HashSet<>();

  StockKeys(TableName table, TableSettings settings, Set<Integer> partitions) {
    this.table = table;
    this.settings = settings;
    this.partitions = partitions;
  }

  /** The names of the key's columns. */
  List<String> columns(SinkRecord record) {
    if (!settings.idColumns().isEmpty()) {
      return settings.idColumns();
    }
    if (record.key() instanceof Struct key) {
      return names(key);
    }
    if (record.key() != null || settings.form().mode() != WriteMode.APPEND) {
      throw new Halt(
          table,
          record.key() == null
              ? "its records have no key, so a repeated one could not be told from a new row"
              : "the keys of its records have no schemas",
          "Give the table a primary key and use a key.converter that carries schemas, or name its"
              + " key in id-columns, or set its write-mode to append");
    }
    return List.of();
  }

  void check(SinkRecord record, StockEvent event, StockColumns columns) {
    if (!checked.add(
        List.of(
            record.key() instanceof Struct key ? key.schema() : record.key() == null,
            event.wrapping(),
            partitions.size()))) {
      return;
    }
    List<Integer> ids = columns.ids(table, columns(record), settings.form());
    if (!ids.equals(columns.shape().key())) {
      throw new Halt(table, "its key has changed", StockColumns.SNAPSHOT_AGAIN);
    }
    List<Integer> sent =
        record.key() instanceof Struct key ? columns.ids(table, names(key), settings.form()) : ids;
    // Partitions are read in any order, so only the changes within one are in order.
    if (partitions.size() > 1
        && !ids.isEmpty()
        && (record.key() == null || !ids.containsAll(sent))) {
      throw new Halt(
          table,
          "the changes of one row can lie in several partitions, since the records' keys are not"
              + " its id-columns",
          "Make them so with Debezium's message.key.columns, or use a topic of one partition");
    }
    if (partitions.size() > 1
        && record.key() instanceof Struct key
        && key.schema().fields().stream().anyMatch(field -> !hasType(columns, field))) {
      throw new Halt(
          table,
          "the changes of one row can lie in several partitions, since its key has changed its"
              + " type",
          StockColumns.SNAPSHOT_AGAIN);
    }
    if (event.wrapping() != StockEvent.Wrapping.ENVELOPE
        && event.wrapping() != StockEvent.Wrapping.TOMBSTONE
        && !sent.containsAll(ids)) {
      throw new Halt(
          table,
          "its id-columns are not in the records' keys, and a flattened update does not tell what"
              + " they were before",
          "Remove the transform, or set Debezium's message.key.columns");
    }
  }

  private boolean hasType(StockColumns columns, Field field) {
    return columns
        .shape()
        .columns()
        .get(columns.placeOf(field.name(), settings.form()))
        .type()
        .equals(ConnectType.of(field, settings.variants()).type());
  }

  private static List<String> names(Struct key) {
    return key.schema().fields().stream().map(Field::name).toList();
  }
}
