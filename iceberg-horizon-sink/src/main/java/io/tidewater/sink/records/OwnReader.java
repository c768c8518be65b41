package io.tidewater.sink.records;

import io.tidewater.format.Envelope;
import io.tidewater.format.Mark;
import io.tidewater.format.batch.BatchReader;
import io.tidewater.format.batch.Unreadable;
import io.tidewater.format.rows.RowPlace;
import io.tidewater.format.rows.Skeleton;
import io.tidewater.sink.stream.Halt;
import io.tidewater.sink.stream.TableStats;
import io.tidewater.sink.stream.TableWriter;
import io.tidewater.sink.stream.TopicReader;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a {@link TopicReader} the source's batches, which in the {@code debezium} format it first
 * puts together again.
 */
public final class OwnReader implements RecordReader {
  private static final Logger LOG = LoggerFactory.getLogger(OwnReader.class);

  private final String topic;
  private final TopicReader reader;
  // By index, the records so far of the newest batch.
  private final NavigableMap<Integer, SinkRecord> parts = new TreeMap<>();
  private Mark batch = Mark.NONE;
  private boolean finished;
  // The reader knows a batch by its last record, so to read the first batch again takes an earlier
  // offset.
  private long firstOffset = -1;
  private long firstBatchOffset = -1;

  public OwnReader(TableWriter.Context context, String topic, TableStats stats) {
    this.topic = topic;
    this.reader = new TopicReader(context, topic, stats);
  }

  @Override
  public Map<Integer, Long> accept(SinkRecord record) {
    if (record.originalKafkaPartition() != 0) {
      throw new Halt(
          "topic " + topic,
          "a record is not in partition 0",
          "Give the sink the source's table topics only, and remove any transform that changes"
              + " partitions");
    }
    long offset = record.originalKafkaOffset();
    firstOffset = firstOffset < 0 ? offset : firstOffset;
    Optional<RowPlace> place = Records.header(record, RowPlace.HEADER).flatMap(RowPlace::fromText);
    Optional<byte[]> whole =
        place.isPresent()
            ? gather(place.get(), record)
            : Optional.of(record.value() instanceof byte[] bytes ? bytes : new byte[0]);
    if (whole.isEmpty()) {
      return Map.of();
    }
    firstBatchOffset = firstBatchOffset < 0 ? offset : firstBatchOffset;
    return seek(reader.accept(whole.get(), offset, Records.sentAt(record)));
  }

  @Override
  public Map<Integer, Long> tick(boolean flush) {
    return seek(flush ? reader.flush() : reader.tick());
  }

  @Override
  public boolean isWaiting() {
    return reader.isWaiting();
  }

  @Override
  public Map<Integer, Long> durableOffsets() {
    return reader.durableOffset() < 0 ? Map.of() : Map.of(0, reader.durableOffset());
  }

  /**
   * Returns the batch that a record completes. One that lacks rows is left out, and the next batch
   * shows the hole.
   */
  private Optional<byte[]> gather(RowPlace place, SinkRecord record) {
    Optional<Skeleton> skeleton = Records.header(record, Skeleton.HEADER).map(Skeleton::fromText);
    try {
      if (skeleton.isPresent() && isReminder(BatchReader.envelope(skeleton.get().record()))) {
        return skeleton.map(Skeleton::record);
      }
      int order = place.batch().compareTo(batch);
      if (order > 0) {
        batch = place.batch();
        parts.clear();
        finished = false;
      } else if (order < 0 || finished) {
        return Optional.empty();
      }
      parts.put(place.index(), record);
      if (skeleton.isEmpty() || parts.size() <= place.index()) {
        return Optional.empty();
      }
      finished = true;
      return Optional.of(fill(skeleton.get(), record.originalKafkaOffset()));
    } catch (Unreadable e) {
      return skeleton.map(Skeleton::record);
    }
  }

  private static boolean isReminder(Envelope envelope) {
    return envelope.mark().equals(envelope.after());
  }

  private byte[] fill(Skeleton skeleton, long offset) {
    Optional<byte[]> whole;
    try {
      Iterator<Struct> images =
          parts.values().stream()
              .map(SinkRecord::value)
              .flatMap(value ->
                  value == null
                      ? Stream.empty()
                      : Stream.of(
                          ((Struct) value).getStruct("before"),
                          ((Struct) value).getStruct("after")))
              .filter(Objects::nonNull)
              .iterator();
      IdentityHashMap<org.apache.kafka.connect.data.Schema, List<ConnectType>> types =
          new IdentityHashMap<>();
      whole =
          skeleton.fill(shape -> {
            Struct image = images.next();
            List<Field> fields = image.schema().fields();
            List<ConnectType> own =
                types.computeIfAbsent(
                    image.schema(),
                    schema -> fields.stream().map(field -> ConnectType.of(field, false)).toList());
            @Nullable Object[] row = new Object[shape.columns().size()];
            Arrays.setAll(row, i -> own.get(i).cell(image.get(fields.get(i))));
            return row;
          });
    } catch (Unreadable e) {
      throw e;
    } catch (RuntimeException e) {
      whole = Optional.empty(); // Its message may quote a row.
    }
    parts.clear();
    if (whole.isEmpty()) {
      LOG.error(
          "The rows of {} up to offset {} did not arrive as they were sent. Give both connectors"
              + " the same converter, with schemas, and remove any transform that changes rows",
          topic,
          offset);
    }
    // As a damaged record, it stops the table unless a new copy follows.
    return whole.orElse(Arrays.copyOf(skeleton.record(), skeleton.record().length - 1));
  }

  private Map<Integer, Long> seek(OptionalLong offset) {
    if (offset.isEmpty()) {
      return Map.of();
    }
    batch = Mark.NONE;
    parts.clear();
    return Map.of(0, offset.getAsLong() == firstBatchOffset ? firstOffset : offset.getAsLong());
  }

  @Override
  public void close() {
    reader.close();
  }
}
