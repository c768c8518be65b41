package io.tidewater.source.capture;

import static io.tidewater.format.SourceStatus.UNKNOWN;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.tidewater.format.Change;
import io.tidewater.format.CopyStart;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.SourceStatus;
import io.tidewater.format.SourceStatus.State;
import io.tidewater.format.TableName;
import io.tidewater.source.binlog.RowEvent;
import io.tidewater.source.copy.ChunkedCopy;
import io.tidewater.source.copy.CopyProgress;
import io.tidewater.source.copy.Database;
import io.tidewater.source.ddl.Statement;
import io.tidewater.source.ddl.Unsure;
import io.tidewater.source.journal.Checkpoint;
import io.tidewater.source.journal.CopiedRows;
import io.tidewater.source.outbox.TableStream;
import io.tidewater.source.schema.Lineage;
import io.tidewater.source.value.RowMapping;
import io.tidewater.source.value.TypeOptions;
import io.tidewater.source.value.Undecodable;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a table is copied. Whatever its generation cannot follow exactly ends that
 * generation, and readers keep the table as it was until the next copy is whole.
 */
final class CapturedTable {
  private static final Logger LOG = LoggerFactory.getLogger(CapturedTable.class);
  private static final int TRIES_WITHOUT_LOCK = 20;
  private static final int MAX_TRIES = 300;
  private static final Duration BUSY_PAUSE = Duration.ofSeconds(10);

  private final Surroundings surroundings;
  private final TableName name;
  private final TableStream stream;
  private @Nullable Generation generation;
  // Beside a generation, this means that it takes no more changes and only finishes its copy.
  private @Nullable Need need;
  private Need served = Need.now("");
  private boolean requested;
  private Instant copyStarted = Instant.MIN;
  private Instant nextRepair = Instant.MIN;
  private boolean repairing;
  private Instant auditAt = Instant.MAX;
  private Database.@Nullable Description audit;

  CapturedTable(Surroundings surroundings, TableName name, String reason) {
    this.surroundings = surroundings;
    this.name = name;
    this.stream = surroundings.outbox().stream(name);
    this.need = Need.now(reason);
  }

  static CapturedTable restore(
      Surroundings surroundings, Checkpoint.Table state, CopiedRows copied) {
    CapturedTable table = new CapturedTable(surroundings, state.name(), state.reason());
    table.requested = state.requested();
    Checkpoint.Streaming streaming = state.streaming();
    if (streaming == null) {
      return table;
    }
    Definition definition =
        surroundings
            .history()
            .lineage(streaming.lineage())
            .map(lineage ->
                Definition.of(lineage, surroundings.history(), surroundings.settings().types()))
            .orElse(null);
    if (definition == null || !streaming.generation().equals(table.stream.generation())) {
      table.need = Need.now("the last run left it in doubt");
    } else if (!streaming.mapping().equals(definition.mapping().fingerprint())) {
      table.need = Need.now("the settings for its columns have changed");
    } else {
      table.need = null;
      table.served = Need.now(state.reason());
      table.generation =
          Generation.resume(surroundings, definition, streaming, copied.of(streaming.generation()));
      table.auditAt = Instant.MIN;
    }
    return table;
  }

  TableName name() {
    return name;
  }

  /** The tables whose events matter to this one. */
  Set<TableName> watched() {
    return generation == null ? Set.of(name) : generation.definition().watched();
  }

  /** Whether {@link #advance} and {@link #askDatabase} have nothing to do. */
  boolean isIdle() {
    return need == null
        && generation != null
        && !generation.isCopying()
        && audit == null
        && auditAt.equals(Instant.MAX);
  }

  boolean needsOnePiece() {
    return generation != null ? generation.isExact() : need != null && need.exact();
  }

  void remind() {
    if (following() != null) {
      stream.remind();
    }
  }

  void request() {
    requested = true;
    restart(Need.now("recopy.tables names it"));
  }

  void rows(Change.Begin transaction, long coordinate, RowEvent event) {
    Generation current = following();
    if (current != null && !current.includes(transaction, coordinate)) {
      try {
        current.rows(transaction, coordinate, event);
      } catch (Undecodable e) {
        repair(requireNonNull(e.getMessage()), coordinate);
      }
    }
  }

  void statement(Change.Begin transaction, long coordinate, Statement statement) {
    Generation current = following();
    if (current == null || current.includes(transaction, coordinate)) {
      return;
    }
    Set<TableName> watched = watched();
    try {
      if (statement instanceof Statement.Truncate truncate && truncate.table().equals(name)) {
        current.truncate(transaction);
      } else if (statement instanceof Statement.Alter alter
          && !Collections.disjoint(watched, alter.tables())) {
        Sets.intersection(watched, alter.tables())
            .forEach(table -> current.alter(transaction, table, alter));
        auditAt = Instant.MIN;
      } else if (statement instanceof Statement.CreateIfAbsent create
          && watched.contains(create.table())
          && current.definition().lineage().find(create.table()).isEmpty()) {
        restart(Need.now("the parent of a foreign key was created"));
      } else if (statement instanceof Statement.Replace replace
          && !Collections.disjoint(watched, replace.tables())) {
        restart(Need.now(replace.reason()));
      } else if (statement instanceof Statement.Opaque opaque
          && watched.stream().anyMatch(opaque.tables())) {
        restart(Need.now(opaque.reason()));
      } else if (statement instanceof Statement.Write write
          && watched.stream().anyMatch(write.tables())) {
        repair(write.reason(), coordinate);
      }
    } catch (Unsure e) {
      restart(Need.now("a schema change " + e.getMessage()));
    }
  }

  /** Does what the stream's new place allows. To be called between transactions. */
  void advance(long coordinate, Instant now) {
    Generation current = generation;
    if (current != null && audit != null && audit.head() <= coordinate) {
      // The stream may have run past the audit, and a change since has then asked for another.
      Lineage listed = audit.lineage();
      audit = null;
      if (auditAt.equals(Instant.MAX)
          && (listed == null || !current.definition().lineage().matches(listed))) {
        restart(Need.now("its definition in MySQL is not the one that was followed so far"));
        return;
      }
    }
    if (current != null && current.isCopying()) {
      current.collect(coordinate, now);
      if (!current.isCopying()) {
        copyEnded(now);
      }
    }
  }

  boolean startChunk(long coordinate, Instant now) {
    return generation != null && generation.startChunk(coordinate, now);
  }

  boolean hasQuestion(Instant now) {
    if (generation != null) {
      return audit == null && !now.isBefore(auditAt);
    }
    return need != null
        && !now.isBefore(need.notBefore())
        && (!need.exact() || surroundings.copiers().hasRoom());
  }

  /**
   * Starts the copy that is needed, or an audit of the definition. To be called between
   * transactions, near the end of the binlog. Returns whether the table exists.
   */
  boolean askDatabase(Instant now) {
    try {
      if (generation == null) {
        return startCopy(requireNonNull(need), now);
      }
      audit = surroundings.database().audit(generation.definition().lineage().table());
      auditAt = Instant.MAX;
    } catch (Database.Busy e) {
      LOG.warn("Will look at {} again: {}", name, e.getMessage());
      if (generation == null && need != null) {
        need = new Need(need.reason(), now.plus(BUSY_PAUSE), need.exact(), need.tries());
      } else {
        auditAt = now.plus(BUSY_PAUSE);
      }
    }
    return true;
  }

  Checkpoint.Table state(long coordinate) {
    Generation current = following();
    Checkpoint.Streaming streaming = current == null ? null : current.state(coordinate);
    return new Checkpoint.Table(
        name, stream.last(), streaming, need != null ? need.reason() : served.reason(), requested);
  }

  /** Puts the rows of a copy that a later run can go on with under its generation. */
  void addCopiedRows(Map<String, Long> byGeneration) {
    Generation current = following();
    if (current != null && current.isCopying() && !current.isExact()) {
      byGeneration.put(stream.generation(), current.progress().rows());
    }
  }

  SourceStatus.Table status(Instant now) {
    if (generation == null) {
      return withoutCopy(repairing ? State.REPAIR_PENDING : State.WAITING);
    }
    CopyProgress progress = generation.progress();
    return new SourceStatus.Table(
        name,
        stream.topic(),
        generation.isCopying() ? State.COPYING : isIdle() ? State.STREAMING : State.WAITING,
        served.reason(),
        progress.rows(),
        progress.estimatedRows(),
        progress.secondsLeft(now));
  }

  /** The status of a table that has no generation. */
  SourceStatus.Table withoutCopy(State state) {
    return new SourceStatus.Table(
        name, stream.topic(), state, requireNonNull(need).reason(), 0, UNKNOWN, UNKNOWN);
  }

  void cancel() {
    if (generation != null) {
      generation.cancel();
    }
  }

  /** The generation, if it still takes changes. */
  private @Nullable Generation following() {
    return need == null ? generation : null;
  }

  private boolean startCopy(Need wanted, Instant now) {
    TypeOptions types = surroundings.settings().types();
    Database.View view =
        wanted.exact()
            ? surroundings
                .database()
                .open(
                    name,
                    table -> new RowMapping(table, types),
                    surroundings.outbox().position().copy(),
                    wanted.tries() >= TRIES_WITHOUT_LOCK)
            : null;
    Database.Description description =
        view != null ? view.description() : surroundings.database().describe(name);
    Lineage lineage = description.lineage();
    if (lineage == null) {
      stream.dropped();
      return false;
    }
    if (view == null && !ChunkedCopy.canWalk(lineage.table())) {
      need = new Need(wanted.reason(), Instant.MIN, true, 0);
      return true;
    }
    if (wanted.tries() == 0) {
      LOG.info("Copying {}, because {}", name, wanted.reason());
      if (!stream.topic().isEmpty()) {
        surroundings.activity().recopied(name);
      }
    }
    Definition definition = Definition.of(lineage, surroundings.history(), types);
    generation =
        Generation.start(
            surroundings,
            definition,
            description.head(),
            view,
            new CopyStart(view != null, requested, wanted.reason()));
    need = null;
    served = wanted;
    copyStarted = now;
    return true;
  }

  private void copyEnded(Instant now) {
    LOG.info("Copied {}", name);
    requested = false;
    if (repairing) {
      // So MySQL spends at most half its time on the repairs of one table.
      Duration took = Duration.between(copyStarted, now);
      nextRepair =
          now.plus(Collections.max(List.of(took, surroundings.settings().repairInterval())));
    }
    repairing = need != null;
    if (need != null) {
      restart(new Need(need.reason(), nextRepair, true, 0));
    }
  }

  /** Rows changed and the binlog does not say how. That may go on for ever, so copies must end. */
  private void repair(String reason, long coordinate) {
    Generation current = requireNonNull(generation);
    if (!current.isExact()) {
      repairing = true;
      restart(new Need(reason, nextRepair, current.isCopying(), 0));
    } else if (current.isSettled(coordinate)) {
      // The copy stays true for the moment before this transaction, and is published as that.
      stream.abort();
      repairing = true;
      need = Need.now(reason);
    } else if (served.tries() < MAX_TRIES) {
      // A try holds the stream up, so it gets at most half the time.
      Instant now = surroundings.clock().instant();
      restart(
          new Need(
              served.reason(),
              now.plus(Duration.between(copyStarted, now)),
              true,
              served.tries() + 1));
    } else {
      throw new ReplicationException(
          name,
          "it never stood still for a copy to start; the last try failed because " + reason,
          "Give it a primary key, turn GTIDs on, or grant LOCK TABLES so that it can be locked for"
              + " a moment");
    }
  }

  private void restart(Need next) {
    stream.abort();
    cancel();
    generation = null;
    audit = null;
    auditAt = Instant.MAX;
    need = next;
  }
}
