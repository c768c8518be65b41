package io.tidewater.sink.stream;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.tidewater.format.Batch;
import io.tidewater.format.Change;
import io.tidewater.format.CopyStart;
import io.tidewater.format.Envelope;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.Spool;
import io.tidewater.format.TableName;
import io.tidewater.format.batch.BatchReader;
import io.tidewater.format.batch.Unreadable;
import io.tidewater.sink.stream.Progress.Phase;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies the records of one topic to its table and commits them on a timer. After any exception it
 * must be closed, and a new one started.
 */
public final class TableWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TableWriter.class);
  static final String RECOPY =
      "name the table in the source's recopy.tables, and restart this task";

  /** What all the writers of a task share. */
  public record Context(
      Function<TableName, TableStore> stores,
      Duration commitInterval,
      Path spoolDirectory,
      Patience patience) {}

  private final String topic;
  private final TableName table;
  private final OpenTable open;
  private final Sequencer sequencer;
  private final Spool openUnit;
  private final InstantSource clock;

  private final TableStats stats;

  private @Nullable Progress uncommitted;

  private @Nullable Generation generation;
  private @Nullable CopyStart starting;
  private @Nullable Hole hole;
  private boolean foreignRows;
  private boolean published;
  private boolean staged;
  private boolean reshaped;
  private boolean unitOpen;
  private long durableOffset = -1;

  /** Loads the table's progress. */
  TableWriter(Context context, String topic, TableName table, TableStats stats) {
    this.stats = stats;
    this.topic = topic;
    this.table = table;
    this.clock = context.patience.clock();
    this.openUnit = new Spool(context.spoolDirectory);
    this.open = new OpenTable(context, table, stats);
    Progress committed = open.committed();
    Progress own = committed != null && committed.topic().equals(topic) ? committed : null;
    this.generation = own == null ? null : new Generation(own);
    this.sequencer = new Sequencer(own);
    this.foreignRows = own == null && open.hadRows();
    this.published = committed != null || open.hadRows();
    showPhase();
  }

  /** The offset of the first record that the table lacks, if it has any of this topic. */
  public OptionalLong resumeOffset() {
    Progress committed = open.committed();
    return committed != null && committed.topic().equals(topic)
        ? OptionalLong.of(committed.offset())
        : OptionalLong.empty();
  }

  /** An offset that this writer has reached, before which no record is needed again; or -1. */
  public long durableOffset() {
    return durableOffset;
  }

  /** Returns whether the record shows that the stream is whole up to it. */
  public boolean accept(Envelope envelope, byte[] record, long offset, Instant sentAt) {
    if (!envelope.table().equals(table)) {
      throw new ReplicationException(
          table,
          "its topic " + topic + " also has records of " + envelope.table(),
          "Remove any transform that changes topics");
    }
    CopyStart start = envelope.start();
    if (foreignRows && (start == null || !start.requested())) {
      skip(
          "its Iceberg table has rows, but no progress from topic " + topic,
          "To replace those rows, " + RECOPY,
          sentAt);
      return false;
    }
    foreignRows = false;
    if (start != null) {
      flush(); // Readers keep this state for as long as the copy takes.
    }
    switch (sequencer.judge(envelope)) {
      case HOLE ->
          skip(
              "records are missing from topic "
                  + topic
                  + " before offset "
                  + offset
                  + ", as when its retention is too short or the Iceberg table was dropped",
              "To mend it, " + RECOPY,
              sentAt);
      case REPEAT -> {
        Progress committed = open.committed();
        if (committed != null
            && envelope.mark().equals(committed.mark())
            && offset + 1 == committed.offset()) {
          durableOffset = offset + 1;
        }
      }
      case NEXT -> {
        hole = null;
        unitOpen = !envelope.closes();
        if (envelope.opens()) {
          openUnit.close();
          starting = start;
        }
        if (envelope.closes()) {
          orBreakOff(() -> applyUnit(envelope, record, offset, sentAt));
        } else {
          openUnit.add(record);
        }
      }
    }
    if (open.store().isFull()) {
      flush();
    }
    return sequencer.isLast(envelope);
  }

  /** Whether {@link #tick} may have something to do. */
  public boolean isWaiting() {
    return hole != null || (uncommitted != null && !staged) || open.store().isTidying();
  }

  /** Whether all that this writer has taken is in the table. */
  boolean isCaughtUp() {
    return hole == null && uncommitted == null && !unitOpen;
  }

  /** Commits if that is due, and stops the table if a hole has not been mended. */
  public void tick() {
    if (hole != null || open.isDue()) {
      flush();
    }
    open.tidy();
    if (hole != null) {
      hole.check(clock.instant());
    }
  }

  /** Commits all whole units, unless they are part of a copy that readers must not see yet. */
  public void flush() {
    orBreakOff(this::commit);
  }

  private void applyUnit(Envelope last, byte[] record, long offset, Instant sentAt) {
    BatchReader reader = new BatchReader();
    reshaped = false;
    stats.waitsSince(sentAt);
    openUnit.forEach(earlier -> {
      Batch batch = reader.read(earlier);
      if (batch != null) {
        apply(requireNonNull(generation), last, batch);
      }
    });
    openUnit.close();
    Batch batch = requireNonNull(reader.read(record));
    if (starting != null) {
      LOG.info("Copy of {} starts: {}", table, starting.reason());
      open.replace(batch.shape(), starting.exact());
      staged = starting.exact() || published;
      generation = new Generation(last.generation());
    }
    Generation current = requireNonNull(generation);
    Phase before = current.phase();
    apply(current, last, batch);
    if (staged && current.phase() == Phase.DROPPED) {
      open.discard();
    }
    staged &= current.phase() == Phase.COPYING;
    open.changed(sentAt);
    uncommitted = current.closeUnit(topic, offset, last, batch);
    if (reshaped || current.phase() != before) {
      commit();
    }
    showPhase();
  }

  private void apply(Generation current, Envelope envelope, Batch batch) {
    List<Change> news = current.news(batch);
    boolean dropped = current.phase() == Phase.DROPPED;
    if (dropped ? !news.isEmpty() : !envelope.generation().equals(current.id())) {
      throw new ReplicationException(
          table, "topic " + topic + " lacks the start of a copy", "To mend it, " + RECOPY);
    }
    if (news.isEmpty()) {
      return;
    }
    // Without a key, a new shape changes what tells rows apart, so it gets a commit of its own.
    if (!batch.shape().keyed() && Iterables.getLast(news) instanceof Change.Alter) {
      commit();
      reshaped = true;
    }
    open.apply(batch.shape(), news);
  }

  private void commit() {
    if (uncommitted != null && !staged) {
      open.commit(uncommitted);
      durableOffset = uncommitted.offset();
      published = true;
      uncommitted = null;
    }
  }

  private void showPhase() {
    if (generation != null) {
      stats.entered(staged && published ? "recopying" : generation.phase().label());
    }
  }

  /** A fault that a new copy would mend must not keep the writer from reading on to that copy. */
  private void orBreakOff(Runnable step) {
    try {
      step.run();
    } catch (Halt e) {
      throw e;
    } catch (ReplicationException e) {
      breakOff(e);
    } catch (Unreadable e) {
      breakOff(
          new ReplicationException(
              table,
              "a record of topic " + topic + " cannot be read, because " + e.getMessage(),
              "To mend it, " + RECOPY));
    }
  }

  private void breakOff(ReplicationException fault) {
    LOG.warn("Will stop unless the topic holds a new copy: {}", fault.getMessage());
    open.discard();
    sequencer.breakOff();
    uncommitted = null;
    hole = new Hole(fault, clock.instant());
  }

  private void skip(String cause, String cure, Instant sentAt) {
    Instant now = clock.instant();
    if (hole == null) {
      hole = new Hole(new ReplicationException(table, cause, cure), now);
    }
    hole.skipped(sentAt, now);
  }

  @Override
  public void close() {
    openUnit.close();
    open.close();
  }
}
