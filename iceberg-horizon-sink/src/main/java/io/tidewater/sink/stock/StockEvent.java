package io.tidewater.sink.stock;

import io.tidewater.sink.records.Records;
import java.util.Date;
import java.util.Set;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * What a stock connector's record says, in its envelope or after a transform has taken that off.
 *
 * @param op Debezium's letter
 * @param row the new row, or for a delete the old one
 * @param before for an update, the old row if it is given
 * @param micros when the database made the change
 * @param stampMicros when the connector sent it, which orders the records of all partitions
 * @param table the table that it names, or empty
 */
record StockEvent(
    Wrapping wrapping,
    char op,
    @Nullable Struct row,
    @Nullable Struct before,
    long micros,
    long stampMicros,
    String table) {
  /** The fields that a transform adds to say what became of a row. */
  static final Set<String> MARKERS = Set.of("_cdc", "__deleted");

  enum Wrapping {
    ENVELOPE,
    /** By Apache's {@code DebeziumTransform}. */
    CDC_FIELD,
    /** By {@code ExtractNewRecordState}, with {@code __deleted}. */
    MARKED,
    /** By the same, with only tombstones for deletes. */
    BARE,
    TOMBSTONE
  }

  @SuppressWarnings("JavaUtilDate") // Connect's type.
  static StockEvent of(SinkRecord record) {
    long sent = Records.sentAt(record).toEpochMilli() * 1000;
    if (record.value() == null) {
      return new StockEvent(
          Wrapping.TOMBSTONE,
          'd',
          record.key() instanceof Struct key ? key : null,
          null,
          sent,
          sent,
          "");
    }
    Struct value = (Struct) record.value();
    if (get(value, "source") instanceof Struct source
        && get(value, "op") instanceof String op
        && value.schema().field("after") != null) {
      long stamp = time(value, "", sent);
      boolean deletes = op.equals("d");
      return new StockEvent(
          Wrapping.ENVELOPE,
          op.charAt(0),
          value.getStruct(deletes ? "before" : "after"),
          deletes ? null : value.getStruct("before"),
          time(source, "", stamp),
          stamp,
          get(source, "db") + "." + get(source, "table"));
    }
    if (get(value, "_cdc") instanceof Struct cdc) {
      long stamp = get(cdc, "ts") instanceof Date time ? time.getTime() * 1000 : sent;
      char op =
          switch (cdc.getString("op")) {
            case "D" -> 'd';
            case "U" -> 'u';
            default -> 'c';
          };
      return new StockEvent(
          Wrapping.CDC_FIELD, op, value, null, stamp, stamp, String.valueOf(get(cdc, "source")));
    }
    boolean deleted = String.valueOf(get(value, "__deleted")).equals("true");
    return new StockEvent(
        value.schema().field("__deleted") == null ? Wrapping.BARE : Wrapping.MARKED,
        deleted ? 'd' : get(value, "__op") instanceof String op ? op.charAt(0) : 'c',
        value,
        null,
        time(value, "__source_", sent),
        sent,
        "");
  }

  private static long time(Struct holder, String prefix, long otherwise) {
    return get(holder, prefix + "ts_us") instanceof Long micros
        ? micros
        : get(holder, prefix + "ts_ms") instanceof Long millis ? millis * 1000 : otherwise;
  }

  private static @Nullable Object get(Struct struct, String name) {
    return struct.schema().field(name) == null ? null : struct.getWithoutDefault(name);
  }
}
