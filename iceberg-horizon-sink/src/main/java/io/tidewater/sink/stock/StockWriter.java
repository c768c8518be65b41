package io.tidewater.sink.stock;

import static java.util.Objects.requireNonNull;

import io.tidewater.format.Change;
import io.tidewater.format.Json;
import io.tidewater.format.Mark;
import io.tidewater.format.Position;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import io.tidewater.sink.layout.WriteMode;
import io.tidewater.sink.records.BadRecord;
import io.tidewater.sink.records.Records;
import io.tidewater.sink.stream.Halt;
import io.tidewater.sink.stream.OpenTable;
import io.tidewater.sink.stream.Progress;
import io.tidewater.sink.stream.TableStats;
import io.tidewater.sink.stream.TableWriter;
import io.tidewater.sink.tables.TableSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * Applies a stock connector's events to their table. The offsets that it commits make each record
 * count once. After any exception but a {@link BadRecord} it must be closed.
 */
final class StockWriter implements AutoCloseable {
  private static final String STREAM = "stock";
  private static final int CHANGES_AT_ONCE = 1000;

  /**
   * What a later writer needs beside the offsets.
   *
   * @param bare deletes come as tombstones only
   * @param truncateStamp when the last truncate was sent, or 0
   * @param truncateMicros when it was made
   */
  private record Note(
      StockColumns columns, boolean bare, long truncateStamp, long truncateMicros) {}

  private final String topic;
  private final TableName table;
  private final TableSettings settings;
  private final Defaults defaults;
  private final OpenTable open;
  private final StockKeys keys;
  private final Set<Integer> partitions;
  private final Map<Integer, Long> offsets = new TreeMap<>();
  private final Map<Schema, StockRows> readers = new HashMap<>();
  private final List<Change> changes = new ArrayList<>();
  private @Nullable Note note;

  // One that came before any row, and so before there is a note.
  private @Nullable StockEvent earlyTruncate;
  private String origin = "";
  private long beginMicros = -1;
  private boolean uncommitted;
  private boolean truncates;

  StockWriter(
      TableWriter.Context context,
      String topic,
      TableName table,
      TableSettings settings,
      Defaults defaults,
      Set<Integer> partitions,
      TableStats stats) {
    this.partitions = partitions;
    this.keys = new StockKeys(table, settings, partitions);
    this.topic = topic;
    this.table = table;
    this.settings = settings;
    this.defaults = defaults;
    this.open = new OpenTable(context, table, stats);
    Progress stored = open.committed();
    if (stored != null || open.hadRows()) {
      Optional<String> json = open.store().note();
      if (stored == null
          || stored.offsets() == null
          || !stored.topic().equals(topic)
          || json.isEmpty()) {
        open.close();
        throw new Halt(
            table,
            "its Iceberg table was filled from another topic than "
                + topic
                + ", or by another tool, or has lost its properties",
            "Give this topic a table of its own with iceberg.tables.name, or drop that table");
      }
      offsets.putAll(stored.offsets());
      note = Json.read(json.get(), Note.class);
    }
  }

  /** By partition, the next offset to take. */
  Map<Integer, Long> offsets() {
    return offsets;
  }

  /** Takes a record, which comes after all that were passed. */
  void apply(SinkRecord record) {
    StockEvent event = StockEvent.of(record);
    requireOneOrigin(event.table());
    Struct row = event.row();
    if (event.wrapping() == StockEvent.Wrapping.TOMBSTONE) {
      tombstone(record, event);
    } else if (event.op() == 't') {
      truncate(event);
    } else if (row != null) {
      StockRows rows = follow(record, event, row.schema());
      @Nullable Object[] cells = rows.read(row, event.stampMicros());
      Struct before = event.before();
      add(
          event,
          switch (event.op()) {
            case 'r' -> new Change.Copied(cells, event.micros());
            case 'u' ->
                new Change.Update(
                    before == null || (shape().keyed() && settings.idColumns().isEmpty())
                        ? cells
                        : rows.read(before, 0),
                    cells);
            case 'd' -> new Change.Delete(cells);
            default -> new Change.Insert(cells);
          });
    } else if (event.op() != 'm') {
      throw new BadRecord(
          table.toString(), "an event has no row", "Mend the connector or transform that wrote it");
    }
  }

  /** Moves past a record, whether it was applied or set aside. */
  void pass(SinkRecord record) {
    offsets.put(record.originalKafkaPartition(), record.originalKafkaOffset() + 1);
    if (note != null) {
      uncommitted = true;
      open.changed(Records.sentAt(record));
    }
  }

  boolean isWaiting() {
    return uncommitted || open.store().isTidying();
  }

  /** Returns whether it committed. */
  boolean tick(boolean flush) {
    handOver();
    boolean commits = uncommitted && (flush || open.isDue());
    if (commits) {
      commit();
    }
    open.tidy();
    return commits;
  }

  private void tombstone(SinkRecord record, StockEvent event) {
    // Where a delete has a record of its own too, a log must not have it twice.
    if (note == null || (settings.form().mode() == WriteMode.APPEND && !note.bare)) {
      return;
    }
    Struct key = event.row();
    if (key != null
        && settings.idColumns().stream()
            .allMatch(name ->
                key.schema().fields().stream()
                    .anyMatch(field -> field.name().equalsIgnoreCase(name)))) {
      keys.check(record, event, note.columns);
      // A key's schema can widen its columns, but never counts as the newest of a row.
      add(
          event,
          new Change.Delete(
              reader(key.schema(), Long.MIN_VALUE, false).read(key, event.stampMicros())));
    } else if (note.bare) {
      throw new BadRecord(
          table.toString(),
          "a tombstone's key does not tell which row is gone",
          "Use a key.converter that carries schemas, or set ExtractNewRecordState's"
              + " delete.tombstone.handling.mode to rewrite");
    }
  }

  /** It is in one partition, and the others may be read before or after it. */
  private void truncate(StockEvent event) {
    if (partitions.size() == 1) {
      if (note != null) {
        add(event, new Change.Truncate());
      }
    } else if (note == null) {
      earlyTruncate =
          earlyTruncate == null || event.stampMicros() > earlyTruncate.stampMicros()
              ? event
              : earlyTruncate;
    } else if (event.stampMicros() > note.truncateStamp) {
      note = new Note(note.columns, note.bare, event.stampMicros(), event.micros());
      truncates = true;
    }
  }

  /** Makes or alters the table as a schema needs, and returns its reader. */
  private StockRows follow(SinkRecord record, StockEvent event, Schema schema) {
    boolean bare = event.wrapping() == StockEvent.Wrapping.BARE;
    if (note == null) {
      note =
          new Note(
              StockColumns.first(table, schema, keys.columns(record), settings, event.micros()),
              bare,
              earlyTruncate == null ? 0 : earlyTruncate.stampMicros(),
              earlyTruncate == null ? 0 : earlyTruncate.micros());
      open.replace(shape(), false);
    } else if (note.bare != bare) {
      note = new Note(note.columns, bare, note.truncateStamp, note.truncateMicros);
    }
    keys.check(record, event, note.columns);
    return reader(
        schema,
        event.micros(),
        defaults == Defaults.DOUBTED
            || (defaults == Defaults.KEPT && event.wrapping() == StockEvent.Wrapping.CDC_FIELD));
  }

  private StockRows reader(Schema schema, long micros, boolean doubtsDefaults) {
    StockRows known = readers.get(schema);
    if (known == null) {
      Note old = requireNonNull(note);
      StockColumns next = old.columns.with(table, schema, settings, micros);
      alter(old, next);
      known = new StockRows(table, next, schema, settings, doubtsDefaults);
      readers.put(schema, known);
    }
    return known;
  }

  private void alter(Note old, StockColumns next) {
    boolean reshapes = !next.shape().equals(old.columns.shape());
    // Without a key, a new shape changes what tells rows apart, so it gets a commit of its own.
    boolean alone = reshapes && !next.shape().keyed();
    handOver();
    if (alone) {
      commit();
    }
    note = new Note(next, old.bare, old.truncateStamp, old.truncateMicros);
    if (reshapes) {
      open.apply(next.shape(), List.of(next.alterFrom(old.columns)));
      readers.clear();
    }
    if (alone) {
      commit();
    }
  }

  private void requireOneOrigin(String named) {
    origin = origin.isEmpty() ? named : origin;
    if (!named.isEmpty() && !named.equals(origin)) {
      throw new Halt(
          table,
          "topic %s has records of both %s and %s".formatted(topic, origin, named),
          "Give each table a topic of its own");
    }
  }

  private void add(StockEvent event, Change change) {
    if (changes.isEmpty() || event.micros() != beginMicros) {
      beginMicros = event.micros();
      changes.add(new Change.Begin(STREAM, 0, beginMicros));
    }
    changes.add(change);
    truncates |= event.stampMicros() < requireNonNull(note).truncateStamp;
    if (changes.size() >= CHANGES_AT_ONCE) {
      handOver();
    }
  }

  private void handOver() {
    if (!changes.isEmpty()) {
      open.apply(shape(), changes);
      changes.clear();
    }
  }

  private void commit() {
    Note current = requireNonNull(note);
    if (truncates) {
      open.apply(shape(), List.of(new Change.Begin(STREAM, 0, current.truncateMicros)));
      open.store().truncateBefore(current.truncateStamp, current.truncateMicros);
    }
    Progress last = open.committed();
    open.store().note(Json.write(current));
    open.commit(
        new Progress(
            Progress.VERSION,
            topic,
            0,
            STREAM,
            new Mark(0, last == null ? 1 : last.mark().sequence() + 1),
            new Position(),
            STREAM,
            Progress.Phase.LIVE,
            UUID.randomUUID().toString(),
            new TreeMap<>(offsets)));
    uncommitted = false;
    truncates = false;
  }

  private TableShape shape() {
    return requireNonNull(note).columns.shape();
  }

  @Override
  public void close() {
    open.close();
  }
}
