package io.tidewater.source;

import io.tidewater.format.SourceStatus;
import io.tidewater.format.rows.Skeleton;
import io.tidewater.source.config.SourceConfig;
import io.tidewater.source.outbox.Dispatch;
import io.tidewater.source.rows.Envelopes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Makes Connect's records of what one run sends, in the format that was chosen. */
final class SourceRecords {
  /** Connect gives the same object back once Kafka has it. */
  private static final class Sent extends SourceRecord {
    private Runnable receipt = () -> {};

    Sent(
        @Nullable Map<String, String> partition,
        @Nullable Map<String, Object> offset,
        String topic,
        @Nullable Struct key,
        @Nullable Object value) {
      super(
          partition,
          offset,
          topic,
          0,
          key == null ? null : key.schema(),
          key,
          value instanceof Struct struct
              ? struct.schema()
              : value == null ? null : Schema.BYTES_SCHEMA,
          value);
    }
  }

  private final Map<String, String> partition;
  private final String heartbeatTopic;
  private final Envelopes.@Nullable Options envelopes;
  private final Map<String, Envelopes> topics = new HashMap<>();

  SourceRecords(SourceConfig config) {
    // A new prefix means new topics, which must start with new copies.
    this.partition = Map.of("server", config.topicPrefix());
    this.heartbeatTopic = config.heartbeatTopic();
    this.envelopes = config.envelopes().orElse(null);
  }

  Map<String, String> partition() {
    return partition;
  }

  static void acknowledge(SourceRecord record) {
    if (record instanceof Sent sent) {
      sent.receipt.run();
    }
  }

  void add(Dispatch.Outgoing record, List<SourceRecord> out) {
    String topic = Objects.requireNonNullElse(record.topic(), heartbeatTopic);
    Envelopes.Options options = envelopes;
    Sent last = null;
    if (options == null || record.topic() == null) {
      last =
          new Sent(
              partition, record.offset(), topic, null, options == null ? record.value() : null);
      out.add(last);
    } else {
      for (Envelopes.Message message :
          topics.computeIfAbsent(topic, unused -> new Envelopes(options)).expand(record.value())) {
        last = new Sent(partition, record.offset(), topic, message.key(), message.value());
        message.headers().forEach(last.headers()::addString);
        out.add(last);
      }
    }
    if (last == null) {
      record.receipt().run(); // The last piece stands for all.
    } else {
      last.receipt = record.receipt();
    }
  }

  /** It is of no source partition, so that it neither moves the offset nor has it stored again. */
  SourceRecord of(SourceStatus status) {
    Sent record =
        new Sent(null, null, heartbeatTopic, null, envelopes == null ? status.toBytes() : null);
    if (envelopes != null) {
      record.headers().addString(Skeleton.HEADER, new Skeleton(status.toBytes(), 0).toText());
    }
    return record;
  }
}
