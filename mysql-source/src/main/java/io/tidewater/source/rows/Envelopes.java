package io.tidewater.source.rows;

import io.tidewater.format.Batch;
import io.tidewater.format.Change;
import io.tidewater.format.Envelope;
import io.tidewater.format.FileOrigin;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.format.batch.BatchReader;
import io.tidewater.format.rows.RowPlace;
import io.tidewater.format.rows.Skeleton;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Turns the records of one topic, in the batch format, into a record for each row. */
public final class Envelopes {
  /**
   * A Kafka record before its converters. One with neither key nor value is there for its headers.
   */
  public record Message(
      @Nullable Struct key, @Nullable Struct value, Map<String, String> headers) {}

  /**
   * How the records are written.
   *
   * @param anyNames the converter takes any text for a field's name
   * @param maxBytes the producer's limit for a record
   */
  public record Options(String prefix, boolean anyNames, int maxBytes) {}

  private final Options options;
  private BatchReader reader = new BatchReader();
  private @Nullable Envelope firstPiece;
  private @Nullable EnvelopeSchema schema;
  private Change.Begin transaction = new Change.Begin("", 0, 0);

  public Envelopes(Options options) {
    this.options = options;
  }

  /** Empty until the last piece of a batch. */
  public List<Message> expand(byte[] record) {
    Envelope last = BatchReader.envelope(record);
    Envelope first = Objects.requireNonNullElse(firstPiece, last);
    Batch batch = reader.read(record);
    firstPiece = batch == null ? first : null;
    if (batch == null) {
      return List.of();
    }
    reader = new BatchReader();
    if (schema == null || !schema.shape().equals(batch.shape())) {
      schema = new EnvelopeSchema(options.prefix, last.table(), batch.shape(), options.anyNames);
    }
    String skeleton =
        Skeleton.of(
                new Envelope(
                    last.stream(),
                    last.table(),
                    last.mark(),
                    first.after(),
                    last.generation(),
                    first.opens(),
                    last.closes(),
                    first.start()),
                batch)
            .toText();
    List<Message> messages = new ArrayList<>();
    long lastBytes = 0;
    for (Change change : batch.changes()) {
      long bytes = add(schema, change, messages);
      requireRoom(last.table(), bytes);
      lastBytes = bytes > 0 ? bytes : lastBytes;
    }
    requireRoom(last.table(), skeleton.length());
    if (messages.isEmpty() || lastBytes + skeleton.length() > options.maxBytes / 2) {
      messages.add(message(null, null));
    }
    for (int i = 0; i < messages.size(); i++) {
      messages.get(i).headers.put(RowPlace.HEADER, new RowPlace(last.mark(), i).toText());
    }
    messages.get(messages.size() - 1).headers.put(Skeleton.HEADER, skeleton);
    return List.copyOf(messages);
  }

  /** Returns the bytes in the change's rows. */
  private long add(EnvelopeSchema structs, Change change, List<Message> out) {
    String gtid =
        transaction.origin().startsWith(FileOrigin.PREFIX)
            ? null
            : transaction.origin() + ":" + transaction.number();
    long micros = transaction.micros();
    if (change instanceof Change.Begin begin) {
      transaction = begin;
    } else if (change instanceof Change.Copied copied) {
      out.add(
          message(
              structs.key(copied.row()),
              structs.envelope("r", null, copied.row(), copied.micros(), null)));
      return bytes(copied.row());
    } else if (change instanceof Change.Insert insert) {
      out.add(
          message(
              structs.key(insert.row()), structs.envelope("c", null, insert.row(), micros, gtid)));
      return bytes(insert.row());
    } else if (change instanceof Change.Delete delete) {
      Struct key = structs.key(delete.before());
      out.add(message(key, structs.envelope("d", delete.before(), null, micros, gtid)));
      if (key != null) {
        out.add(message(key, null));
      }
      return bytes(delete.before());
    } else if (change instanceof Change.Update update) {
      Struct key = structs.key(update.after());
      if (!Objects.equals(key, structs.key(update.before()))) {
        return Math.max(
            add(structs, new Change.Delete(update.before()), out),
            add(structs, new Change.Insert(update.after()), out));
      }
      out.add(message(key, structs.envelope("u", update.before(), update.after(), micros, gtid)));
      return bytes(update.before()) + bytes(update.after());
    } else if (change instanceof Change.Truncate) {
      out.add(message(null, structs.envelope("t", null, null, micros, gtid)));
    }
    return 0;
  }

  /** JSON has binary values in Base64. */
  private long bytes(@Nullable Object[] row) {
    long bytes = row.length;
    for (Object cell : row) {
      bytes +=
          options.anyNames && cell instanceof ByteBuffer
              ? Change.cellBytes(cell) * 4 / 3
              : Change.cellBytes(cell);
    }
    return bytes;
  }

  private void requireRoom(TableName table, long bytes) {
    if (bytes > options.maxBytes) {
      throw new ReplicationException(
          table,
          "a change takes %s bytes, and in the debezium format it must fit one Kafka record of %s"
              .formatted(bytes, options.maxBytes),
          "Raise producer.override.max.request.size and the topic's max.message.bytes, or exclude"
              + " the large column, or use the batch format");
    }
  }

  private static Message message(@Nullable Struct key, @Nullable Struct value) {
    return new Message(key, value, new TreeMap<>());
  }
}
