package io.tidewater.sink.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidewater.format.ReplicationException;
import io.tidewater.format.rows.RowPlace;
import io.tidewater.format.rows.Skeleton;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** What can be told of a record as Connect gives it. */
public final class Records {
  private static final int CELL_BYTES = 40;

  private Records() {}

  /** Whether it is of Tidewater's source, in either format. */
  public static boolean isOwn(SinkRecord record) {
    return record.value() instanceof byte[] || header(record, RowPlace.HEADER).isPresent();
  }

  /** Whether it can be from any source, since it has neither a value nor a key with a schema. */
  public static boolean isBlank(SinkRecord record) {
    return record.value() == null && !(record.key() instanceof Struct) && !isOwn(record);
  }

  /** The fault of a record whose converter gave neither bytes nor a row. */
  public static Optional<ReplicationException> wrongConverter(SinkRecord record) {
    Object value = record.value();
    if (value == null || value instanceof byte[] || value instanceof Struct) {
      return Optional.empty();
    }
    return Optional.of(
        value instanceof Map
            ? new ReplicationException(
                "topic " + record.originalTopic(),
                "its JSON has no schemas, and without them a date cannot be told from a number, or"
                    + " a decimal from text",
                "Set value.converter.schemas.enable to true on both connectors, or use an Avro"
                    + " converter")
            : new ReplicationException(
                "topic " + record.originalTopic(),
                "a record is neither bytes nor a row",
                "Use ByteArrayConverter as value.converter for Tidewater's batches, and one that"
                    + " carries schemas for rows"));
  }

  public static Instant sentAt(SinkRecord record) {
    return record.timestamp() == null ? Instant.EPOCH : Instant.ofEpochMilli(record.timestamp());
  }

  /** An estimate of the heap that it holds. */
  public static long bytes(SinkRecord record) {
    return bytes(record.value()) + header(record, Skeleton.HEADER).map(String::length).orElse(0);
  }

  static Optional<String> header(SinkRecord record, String name) {
    return Optional.ofNullable(record.headers().lastWithName(name))
        .map(Header::value)
        .map(value -> value instanceof byte[] bytes ? new String(bytes, UTF_8) : value.toString());
  }

  private static long bytes(@Nullable Object value) {
    if (value instanceof Struct struct) {
      long bytes = 0;
      for (Field field : struct.schema().fields()) {
        bytes += bytes(struct.get(field));
      }
      return bytes;
    }
    // Tests for interfaces would be slow, and this runs on the thread that the converter fills.
    return CELL_BYTES
        + (value instanceof String text
            ? text.length()
            : value instanceof byte[] array
                ? array.length
                : value instanceof ByteBuffer buffer
                    ? buffer.remaining()
                    : value instanceof ArrayList<?> items ? (long) CELL_BYTES * items.size() : 0);
  }
}
