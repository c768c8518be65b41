package io.tidewater.cli.read;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import io.tidewater.format.Position;
import io.tidewater.format.TableName;
import io.tidewater.source.binlog.Coordinates;
import io.tidewater.source.capture.CaptureSettings;
import io.tidewater.source.config.SourceConfig;
import io.tidewater.source.copy.ChunkedCopy;
import io.tidewater.source.copy.Copiers;
import io.tidewater.source.copy.CopyProgress;
import io.tidewater.source.copy.CopyThreads;
import io.tidewater.source.copy.Database;
import io.tidewater.source.copy.ExactCopy;
import io.tidewater.source.mysql.MySqlServer;
import io.tidewater.source.poll.PollQueries;
import io.tidewater.source.poll.Sync;
import io.tidewater.source.poll.SyncRules;
import io.tidewater.source.schema.Lineage;
import io.tidewater.source.schema.TableDef;
import io.tidewater.source.value.RowMapping;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that a source captures, read as its copies read them and under the same limits. */
public final class MySqlTables implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(10);
  private static final Duration LONGEST_STALL = Duration.ofMinutes(2);

  private final SourceConfig config;
  private final CaptureSettings capture;
  private final MySqlServer server;
  private final Database database;
  private final SyncRules syncs;
  private final CopyThreads threads = new CopyThreads();

  public MySqlTables(SourceConfig config) {
    this.config = config;
    this.capture = config.capture();
    this.syncs = config.syncs();
    this.server = new MySqlServer(config.debezium(), syncs.needsBinlog());
    this.database = server.database();
  }

  public List<TableName> captured() {
    return Stream.concat(
            database.tables().stream().filter(capture.included()),
            syncs.list(server.polls(), config.debezium()::includes).stream().map(Sync::name))
        .toList();
  }

  /** Empty for a table that follows the binlog. */
  public Optional<Sync> sync(TableName table) {
    return syncs.isPolled(table) ? Optional.of(syncs.of(table)) : Optional.empty();
  }

  /** The tables that a person typed, or all if none. */
  public List<TableName> named(List<String> typed) {
    List<TableName> all = captured();
    return typed.isEmpty()
        ? all
        : typed.stream().map(name -> TypedNames.find(name, all)).distinct().toList();
  }

  public RowMapping mapping(TableName table) {
    Optional<Sync> sync = sync(table);
    if (sync.isPresent()) {
      return mapping(server.polls().describe(sync.get()));
    }
    Lineage lineage = database.describe(table).lineage();
    checkState(lineage != null, "Cannot read %s: it has just been dropped", table);
    return mapping(requireNonNull(lineage).table());
  }

  private RowMapping mapping(TableDef table) {
    return new RowMapping(table, capture.types());
  }

  public List<@Nullable Object[]> sample(RowMapping mapping, int rows) {
    return sync(mapping.table().name())
        .map(sync -> server.polls().sample(sync, mapping, rows))
        .orElseGet(() -> server.sample(mapping, rows));
  }

  /** A test of whether a position has all that MySQL has committed by now. */
  public Predicate<Position> now() {
    long head = database.head();
    return position -> position.contains(Coordinates.origin(server.uuid()), head);
  }

  /**
   * Reads rows until there are no more or enough. Each is as it was at some time after {@code
   * since}. Returns false if the table has another shape by now.
   */
  public boolean scan(
      RowMapping mapping,
      Position since,
      Consumer<@Nullable Object[]> out,
      BooleanSupplier enough) {
    Copiers copiers =
        new Copiers(database, threads, config.copyThreads(), config.chunkRows(), config.copyRate());
    TableName table = mapping.table().name();
    CopyProgress progress = new CopyProgress(table, 0, Instant.now());
    Optional<Sync> sync = sync(table);
    if (sync.isPresent()) {
      try (PollQueries.Read read = server.polls().open(sync.get(), this::mapping, found -> "")) {
        return read.mapping().shape().equals(mapping.shape())
            && drain(new ExactCopy(copiers, read, mapping, progress), out, enough);
      }
    }
    if (ChunkedCopy.canWalk(mapping.table())) {
      ChunkedCopy copy = new ChunkedCopy(copiers, List.of(), progress);
      Stopwatch stalled = Stopwatch.createStarted();
      while (!copy.isFinished() && !enough.getAsBoolean()) {
        // A copy waits for a busy server for ever.
        checkState(
            stalled.elapsed().compareTo(LONGEST_STALL) < 0,
            "MySQL has given no rows of %s for %s s. It is locked, or the server lacks transactions"
                + " that Iceberg has; --verbose shows which",
            table,
            LONGEST_STALL.toSeconds());
        List<String> cursor = copy.cursor();
        for (boolean started = true; started; ) {
          started = copiers.hasRoom() && copy.startNext(mapping, since, Instant.now());
        }
        threads.awaitJob(TICK);
        copy.collect(table, Long.MAX_VALUE, Instant.now(), out);
        if (!copy.isFinished() && !copy.cursor().equals(cursor)) {
          stalled.reset().start();
        }
      }
      return true;
    }
    try (Database.View view = database.open(table, this::mapping, since, false)) {
      Lineage opened = view.description().lineage();
      if (opened == null || !opened.table().columns().equals(mapping.table().columns())) {
        return false;
      }
      return drain(new ExactCopy(copiers, view, mapping, progress), out, enough);
    }
  }

  private boolean drain(ExactCopy copy, Consumer<@Nullable Object[]> out, BooleanSupplier enough) {
    while (!copy.isFinished() && !enough.getAsBoolean()) {
      copy.collect(Instant.now(), out);
      threads.awaitJob(TICK);
    }
    return true;
  }

  @Override
  public void close() {
    server.close();
    threads.close();
  }
}
