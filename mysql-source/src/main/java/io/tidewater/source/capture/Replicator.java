package io.tidewater.source.capture;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Streams;
import io.tidewater.format.Change;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.SourceStatus;
import io.tidewater.format.TableName;
import io.tidewater.source.binlog.BinlogListener;
import io.tidewater.source.binlog.Coordinates;
import io.tidewater.source.binlog.RowEvent;
import io.tidewater.source.ddl.Statement;
import io.tidewater.source.journal.Checkpoint;
import io.tidewater.source.journal.CopiedRows;
import io.tidewater.source.outbox.Outbox;
import io.tidewater.source.poll.Poller;
import io.tidewater.source.status.Freshness;
import io.tidewater.source.status.Report;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The source's logic for one run. It routes the binlog to the captured tables, and between
 * transactions drives their copies and the polled syncs, and takes checkpoints. For one thread at a
 * time.
 */
public final class Replicator implements BinlogListener, AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(10);
  private static final Duration LINGER = Duration.ofMillis(200);
  private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(1);
  private static final Duration REMINDER_INTERVAL = Duration.ofMinutes(10);
  private static final long NEAR_BYTES = 16 << 20;
  private static final int QUESTIONS_A_TICK = 8;
  private static final int DROPPED_SHOWN = 100;

  private final Surroundings surroundings;
  private final Outbox outbox;
  private final Checkpoint start;
  private final String fileOrigin;
  private final Poller poller;
  private final Routes routes = new Routes();
  // The tables with a copy or an audit to see to, least recently served first.
  private final Set<CapturedTable> busy = new LinkedHashSet<>();
  private final Map<String, Set<TableName>> prepared;
  // The tables that were dropped last, oldest first.
  private final Queue<SourceStatus.Table> dropped = EvictingQueue.create(DROPPED_SHOWN);
  private Change.@Nullable Begin transaction;
  private @Nullable Freshness freshness;
  private boolean repeated;
  private boolean byGtid;
  private boolean streaming;
  private long coordinate;
  private long head;
  private boolean relist;
  private volatile boolean steady;
  private @Nullable Checkpoint checkpointed;
  private Instant nextReminder = Instant.MIN;
  private Instant nextTick = Instant.MIN;
  private Instant nextHead = Instant.MIN;
  private Instant nextFlush = Instant.MIN;
  private Instant nextCheckpoint = Instant.MIN;

  public Replicator(Surroundings surroundings, Checkpoint start, CopiedRows copied, Poller poller) {
    this.poller = poller;
    this.surroundings = surroundings;
    this.outbox = surroundings.outbox();
    this.start = start;
    this.fileOrigin = Coordinates.origin(start.server());
    this.prepared = new HashMap<>(start.prepared());
    this.byGtid = start.byGtid();
    this.streaming = !readsBinlog();
    for (Checkpoint.Table state : start.tables()) {
      if (surroundings.settings().included().test(state.name())) {
        changed(CapturedTable.restore(surroundings, state, copied));
      }
    }
    listTables();
    surroundings
        .settings()
        .recopies()
        .forEach((entry, named) -> {
          if (!start.recopies().contains(entry)) {
            recopy(entry, named);
          }
        });
  }

  @Override
  public void begin(Change.Begin next) {
    transaction = next;
    repeated = outbox.position().contains(next.origin(), next.number());
    byGtid &= !next.origin().equals(fileOrigin);
  }

  @Override
  public void rows(RowEvent event) {
    if (repeated) {
      return;
    }
    discover(event.table());
    for (CapturedTable table : routes.watchers(event.table())) {
      table.rows(requireNonNull(transaction), coordinate, event);
      if (!table.isIdle()) {
        busy.add(table);
      }
    }
  }

  @Override
  public void statement(Statement statement) {
    if (repeated || statement instanceof Statement.Harmless) {
      return;
    }
    for (CapturedTable table : List.copyOf(routes.all())) {
      table.statement(requireNonNull(transaction), coordinate, statement);
      changed(table);
    }
    if (statement instanceof Statement.Replace replace) {
      replace.tables().forEach(this::discover);
    } else if (statement instanceof Statement.CreateIfAbsent create) {
      discover(create.table());
    }
    relist |= statement instanceof Statement.Opaque;
  }

  @Override
  public void reach(long next) {
    Instant now = surroundings.clock().instant();
    streaming = true;
    coordinate = next;
    outbox.position().add(fileOrigin, 0, next);
    if (transaction != null) {
      outbox.position().add(transaction.origin(), transaction.number(), transaction.number());
      freshness = new Freshness(now, Math.max(0, now.toEpochMilli() - transaction.micros() / 1000));
      transaction = null;
      outbox.commit();
    }
    if (!now.isBefore(nextTick)) {
      tick();
    }
  }

  @Override
  public void idle() {
    freshness = new Freshness(surroundings.clock().instant(), 0);
  }

  @Override
  public void prepared(String xid, Set<TableName> tables) {
    prepared.put(xid, tables);
  }

  @Override
  public Set<TableName> decided(String xid) {
    return Objects.requireNonNullElse(prepared.remove(xid), Set.of());
  }

  /** To be called often, and when a copy's job has ended. Does nothing inside a transaction. */
  public void tick() {
    if (transaction != null || !streaming) {
      return;
    }
    Instant now = surroundings.clock().instant();
    nextTick = now.plus(TICK);
    for (CapturedTable table : busy) {
      table.advance(coordinate, now);
    }
    busy.removeIf(CapturedTable::isIdle);
    poller.tick(now).forEach(dropped::add);
    if (!readsBinlog()) {
      idle();
      surroundings.activity().heard();
    }
    if (!busy.isEmpty() && isNearHead(now)) {
      askDatabase(now);
      startChunks(now);
    }
    if (!now.isBefore(nextReminder)) {
      nextReminder = now.plus(REMINDER_INTERVAL);
      routes.all().forEach(CapturedTable::remind);
      poller.remind();
    }
    steady = busy.stream().noneMatch(CapturedTable::needsOnePiece);
    if (!now.isBefore(nextCheckpoint)) {
      nextCheckpoint = now.plus(CHECKPOINT_INTERVAL);
      checkpoint();
      report(now);
    } else if (!now.isBefore(nextFlush)) {
      nextFlush = now.plus(LINGER);
      outbox.flush();
    }
  }

  /** Whether a new run would lose no work. Any thread may ask. */
  public boolean isSteady() {
    return steady;
  }

  private boolean readsBinlog() {
    return !start.server().isEmpty();
  }

  /** Further behind, a window would stay open for long and a definition be far in the future. */
  private boolean isNearHead(Instant now) {
    if (!now.isBefore(nextHead)) {
      nextHead = now.plus(LINGER);
      head = surroundings.database().head();
    }
    return head - coordinate < NEAR_BYTES;
  }

  private void askDatabase(Instant now) {
    int questions = 0;
    for (CapturedTable table : List.copyOf(busy)) {
      if (table.hasQuestion(now) && questions++ < QUESTIONS_A_TICK) {
        busy.remove(table);
        // A copy that starts after the last checkpoint starts over after a restart.
        nextCheckpoint = Collections.min(List.of(nextCheckpoint, nextFlush));
        if (table.askDatabase(now)) {
          changed(table);
        } else {
          routes.remove(table);
          SourceStatus.Table gone = table.withoutCopy(SourceStatus.State.DROPPED);
          if (!gone.topic().isEmpty()) {
            dropped.add(gone);
          }
        }
      }
    }
  }

  private void startChunks(Instant now) {
    for (boolean started = true; started; ) {
      started = false;
      for (CapturedTable table : List.copyOf(busy)) {
        if (surroundings.copiers().hasRoom() && table.startChunk(coordinate, now)) {
          started = true;
          busy.remove(table);
          busy.add(table);
        }
      }
    }
  }

  private void checkpoint() {
    if (relist) {
      relist = false;
      listTables();
    }
    outbox.flush();
    Checkpoint next =
        new Checkpoint(
            start.stream(),
            start.epoch(),
            start.server(),
            coordinate,
            byGtid,
            outbox.position().copy(),
            Stream.concat(
                    routes.all().stream().map(table -> table.state(coordinate)), poller.states())
                .toList(),
            Map.copyOf(prepared),
            List.copyOf(surroundings.settings().recopies().keySet()));
    if (!next.equals(checkpointed)) {
      checkpointed = next;
      Map<String, Long> copied = new HashMap<>();
      busy.forEach(table -> table.addCopiedRows(copied));
      outbox.checkpoint(next, new CopiedRows(copied));
    }
  }

  /**
   * To be called after a checkpoint, when nothing is buffered and no table is still to be found.
   */
  private void report(Instant now) {
    List<SourceStatus.Table> tables =
        Streams.concat(
                routes.all().stream().map(table -> table.status(now)),
                poller.statuses(now),
                dropped.stream().filter(table -> !poller.has(table.name())))
            .toList();
    outbox.report(new Report(outbox.position().copy(), coordinate, freshness, tables));
  }

  private void listTables() {
    surroundings.database().tables().forEach(this::discover);
  }

  private void discover(TableName name) {
    if (!routes.has(name) && surroundings.settings().included().test(name)) {
      dropped.removeIf(table -> table.name().equals(name));
      changed(new CapturedTable(surroundings, name, "it is new to the source"));
    }
  }

  private void recopy(String entry, Predicate<TableName> named) {
    List<CapturedTable> tables =
        routes.all().stream().filter(table -> named.test(table.name())).toList();
    if (!poller.request(named) && tables.isEmpty()) {
      throw new ReplicationException(
          entry,
          "recopy.tables names it, but no captured table matches",
          "Write it as database.table, or take it out");
    }
    for (CapturedTable table : tables) {
      table.request();
      changed(table);
    }
  }

  private void changed(CapturedTable table) {
    routes.update(table);
    if (!table.isIdle()) {
      busy.add(table);
    }
  }

  @Override
  public void close() {
    routes.all().forEach(CapturedTable::cancel);
    poller.close();
  }
}
