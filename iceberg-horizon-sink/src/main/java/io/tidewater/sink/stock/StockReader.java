package io.tidewater.sink.stock;

import com.google.common.base.Splitter;
import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Futures;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.sink.records.BadRecord;
import io.tidewater.sink.records.RecordReader;
import io.tidewater.sink.records.Records;
import io.tidewater.sink.stream.Halt;
import io.tidewater.sink.stream.Progress;
import io.tidewater.sink.stream.Restarts;
import io.tidewater.sink.stream.Rewind;
import io.tidewater.sink.stream.TableStats;
import io.tidewater.sink.stream.TableWriter;
import io.tidewater.sink.tables.TableSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a writer going on all partitions of a stock connector's topic. Each new writer starts from
 * the offsets in its table.
 */
public final class StockReader implements RecordReader {
  /**
   * What the stock topics of a task share.
   *
   * @param trustsGaps the operator says that no skipped offset held a change
   * @param deadLetters takes the records that cannot be applied, if the operator asked for that
   */
  public record Context(
      Function<TableName, TableSettings> settings,
      Defaults defaults,
      boolean trustsGaps,
      @Nullable ErrantRecordReporter deadLetters) {}

  private final TableWriter.Context writers;
  private final Context context;
  private final String topic;
  private final Set<Integer> partitions;
  private final TableStats stats;
  private final Restarts restarts;
  private final Continuity continuity;
  private Map<Integer, Long> durable = Map.of();
  private @Nullable StockWriter writer;

  /** The partitions are those that the task has. They may change while this reads them. */
  public StockReader(
      TableWriter.Context writers,
      Context context,
      String topic,
      Set<Integer> partitions,
      TableStats stats) {
    this.writers = writers;
    this.context = context;
    this.topic = topic;
    this.partitions = partitions;
    this.stats = stats;
    this.restarts = new Restarts(writers.patience(), topic);
    this.continuity = new Continuity(topic, context.trustsGaps, writers.patience().clock());
  }

  /** Debezium ends a topic's name with those of the database and the table. */
  static TableName tableOf(String topic) {
    List<String> parts = Splitter.on('.').splitToList(topic);
    return new TableName(
        parts.size() < 2 ? "default" : parts.get(parts.size() - 2), parts.get(parts.size() - 1));
  }

  @Override
  public Map<Integer, Long> accept(SinkRecord record) {
    stats.waitsSince(Records.sentAt(record));
    try {
      return writer == null ? start() : follow(record, writer);
    } catch (RuntimeException e) {
      Map<Integer, Long> again = new HashMap<>(restart(e));
      again.putIfAbsent(record.originalKafkaPartition(), record.originalKafkaOffset());
      return again;
    }
  }

  @Override
  public Map<Integer, Long> tick(boolean flush) {
    try {
      if (writer != null && writer.tick(flush)) {
        durable = Map.copyOf(writer.offsets());
        restarts.progressed();
      }
      if (writer != null && !writer.isWaiting()) {
        stats.caughtUp();
      }
      return Map.of();
    } catch (RuntimeException e) {
      return restart(e);
    }
  }

  @Override
  public boolean isWaiting() {
    return writer != null && writer.isWaiting();
  }

  @Override
  public Map<Integer, Long> durableOffsets() {
    return durable;
  }

  private Map<Integer, Long> start() {
    if (!ContiguousSet.closedOpen(0, partitions.size()).equals(partitions)) {
      throw new Halt(
          "topic " + topic,
          "its partitions are spread over several tasks, and a table has one writer",
          "Set consumer.override.partition.assignment.strategy to"
              + " io.tidewater.sink.WholeTopicAssignor");
    }
    TableName table = tableOf(topic);
    writer =
        new StockWriter(
            writers,
            topic,
            table,
            context.settings.apply(table),
            context.defaults,
            partitions,
            stats);
    stats.entered(Progress.Phase.LIVE.label());
    durable = Map.copyOf(writer.offsets());
    continuity.reset();
    return fromDurable();
  }

  private Map<Integer, Long> follow(SinkRecord record, StockWriter open) {
    int partition = record.originalKafkaPartition();
    long offset = record.originalKafkaOffset();
    long expected = open.offsets().getOrDefault(partition, 0L);
    return switch (continuity.judge(partition, offset, expected)) {
      case NEXT -> {
        take(record, open);
        yield Map.of();
      }
      case LOOK_BACK -> Map.of(partition, expected - 1);
      case STILL_THERE -> Map.of();
      case LOST -> {
        // What came before the gap could not be read a second time.
        open.tick(true);
        throw new Halt(
            "topic " + topic,
            "offsets %s to %s of partition %s were removed before they were read"
                .formatted(expected, offset - 1, partition),
            "Raise the topic's retention, have the connector snapshot the table into a new topic,"
                + " and drop the Iceberg table. If compaction, a filter or a transaction's marker"
                + " explains the gap, set debezium.trust.gaps to true");
      }
      case MADE_ANEW ->
          throw new Halt(
              "topic " + topic,
              "it ends before the offsets that its table has, so it was made anew or has lost"
                  + " records",
              "Drop the Iceberg table, and have the connector snapshot the table again");
      case WENT_BACK -> throw new Rewind("Connect has gone back in it");
    };
  }

  private void take(SinkRecord record, StockWriter open) {
    try {
      if (!(record.value() == null || record.value() instanceof Struct) || Records.isOwn(record)) {
        throw new BadRecord(
            "topic " + topic,
            "a record is no event of a stock connector",
            "Let only that connector write to the topic");
      }
      open.apply(record);
    } catch (BadRecord e) {
      setAside(record, e, open);
    }
    open.pass(record);
  }

  private void setAside(SinkRecord record, BadRecord fault, StockWriter open) {
    if (context.deadLetters == null) {
      open.tick(true);
      throw new Halt(
          "topic " + topic,
          "the record at offset %s of partition %s is bad (%s)"
              .formatted(
                  record.originalKafkaOffset(),
                  record.originalKafkaPartition(),
                  fault.getMessage()),
          "To set such records aside, set errors.tolerance to all and"
              + " errors.deadletterqueue.topic.name");
    }
    // It must be there before its offset is committed.
    Futures.getUnchecked(context.deadLetters.report(record, fault));
  }

  private Map<Integer, Long> restart(RuntimeException fault) {
    boolean started = writer != null;
    close();
    // The store's own cures name a setting of Tidewater's source.
    restarts.after(
        fault instanceof ReplicationException
                && String.valueOf(fault.getMessage()).contains("recopy.tables")
            ? new Halt(
                    "topic " + topic,
                    String.valueOf(fault.getMessage()).replaceFirst("\\.$", ""),
                    "A stock connector has no recopy.tables. " + StockColumns.SNAPSHOT_AGAIN)
                .because(fault)
            : fault);
    return started ? fromDurable() : Map.of();
  }

  private Map<Integer, Long> fromDurable() {
    return Maps.toMap(partitions, partition -> durable.getOrDefault(partition, 0L));
  }

  @Override
  public void close() {
    if (writer != null) {
      writer.close();
      writer = null;
    }
  }
}
