package io.tidewater.benchmarks.race;

import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.compare.Digests;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.apache.iceberg.Table;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/**
 * Has stock Debezium fill a topic, in JSON with schemas, and then times Apache's sink and ours on
 * it.
 */
public final class StockTopic {
  static final Map<String, String> PRODUCER =
      Map.of(
          "producer.override.compression.type",
          "lz4",
          "producer.override.batch.size",
          "1048576",
          "producer.override.max.request.size",
          "2097152");

  private static final String SOURCE = "stock";

  private final Sandbox sandbox;
  private final Pipeline pipeline;
  private final String table;
  private final Meter meter;
  private final String topic;

  public StockTopic(Sandbox sandbox, Pipeline pipeline, String table, Meter meter) {
    this.sandbox = sandbox;
    this.pipeline = pipeline;
    this.table = table;
    this.meter = meter;
    this.topic = SOURCE + "." + pipeline.database() + "." + table;
  }

  static Map<String, String> converters() {
    Map<String, String> settings = new HashMap<>();
    for (String side : List.of("key.converter", "value.converter")) {
      Pipeline.JSON.forEach((end, value) -> settings.put(side + end, value));
      settings.put(side + ".schemas.enable", "true");
    }
    return settings;
  }

  /**
   * The topic gets a snapshot of the rows, and then the changes. Each sink reads it twice, and the
   * second time counts.
   */
  public void race(long rows, LongSupplier changes) {
    Peer source = new Peer(SOURCE, sandbox, pipeline, table);
    source.startSource(converters());
    awaitRecords(rows);
    long records = rows + changes.getAsLong();
    awaitRecords(records);
    source.remove();
    // Apache's sink needs no keys, and ours gets their columns by name, so neither pays for them.
    Map<String, String> reading = converters();
    reading.putAll(
        Map.of(
            "key.converter",
            "org.apache.kafka.connect.converters.ByteArrayConverter",
            "consumer.override.max.poll.records",
            "10000"));
    for (String round : List.of("warm", "timed")) {
      Peer apache = new Peer("apache" + round, sandbox, pipeline, table);
      Quiet.await(sandbox, pipeline);
      Meter.Reading theirs =
          meter.measure("Apache " + round, records, () -> apache.append(records, topic, reading));
      apache.remove();
      Quiet.await(sandbox, pipeline);
      Meter.Reading ours =
          meter.measure("Tidewater " + round, records, () -> upsert(round, records, reading));
      sandbox.connect().delete(round);
      if (round.equals("timed")) {
        System.out.printf(
            Locale.ROOT,
            "    Tidewater %s%n    Apache    %s%n    Ratio     %.2f times the rate%n",
            ours,
            theirs,
            ours.rate() / theirs.rate());
        Digests.requireEqual(
            sandbox.mysql(), pipeline.database(), table, pipeline.table(round).orElseThrow());
        System.out.println("  Every cell of Tidewater's table equals MySQL's.");
      }
    }
  }

  private void upsert(String name, long records, Map<String, String> reading) {
    Map<String, String> sink = new HashMap<>(pipeline.sinkConfig());
    sink.putAll(reading);
    sink.putAll(
        Map.of(
            "topics.regex",
            Pattern.quote(topic),
            "iceberg.tables",
            pipeline.database() + "." + name,
            "iceberg.tables.default-id-columns",
            "id"));
    sandbox.connect().put(name, sink);
    Finish.await(
        sandbox,
        List.of(name),
        () ->
            pipeline
                .table(name)
                .map(Table::currentSnapshot)
                .map(Gtids::progress)
                .filter(progress -> Map.of(0, records).equals(progress.offsets()))
                .isPresent());
  }

  private void awaitRecords(long count) {
    TopicPartition partition = new TopicPartition(topic, 0);
    try (Admin admin = sandbox.broker().admin()) {
      Finish.await(
          sandbox,
          List.of(SOURCE + "-source"),
          () ->
              admin
                      .listTopics()
                      .names()
                      .toCompletionStage()
                      .toCompletableFuture()
                      .join()
                      .contains(topic)
                  && admin
                      .listOffsets(Map.of(partition, OffsetSpec.latest()))
                      .partitionResult(partition)
                      .toCompletionStage()
                      .thenApply(end -> end.offset() >= count)
                      .exceptionally(absent -> false)
                      .toCompletableFuture()
                      .join());
    }
  }
}
