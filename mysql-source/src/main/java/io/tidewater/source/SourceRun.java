package io.tidewater.source;

import static com.google.common.base.Preconditions.checkState;

import com.github.shyiko.mysql.binlog.network.ServerException;
import com.google.common.base.Throwables;
import io.tidewater.format.Position;
import io.tidewater.format.ReplicationException;
import io.tidewater.source.binlog.BinlogDecoder;
import io.tidewater.source.binlog.Coordinates;
import io.tidewater.source.binlog.Gtids;
import io.tidewater.source.binlog.TransactionDecoder;
import io.tidewater.source.capture.Replicator;
import io.tidewater.source.capture.Surroundings;
import io.tidewater.source.config.SourceConfig;
import io.tidewater.source.copy.Copiers;
import io.tidewater.source.copy.CopyThreads;
import io.tidewater.source.copy.Database;
import io.tidewater.source.debezium.BinlogStream;
import io.tidewater.source.journal.Checkpoint;
import io.tidewater.source.journal.CopiedRows;
import io.tidewater.source.journal.History;
import io.tidewater.source.journal.Journal;
import io.tidewater.source.journal.KafkaJournal;
import io.tidewater.source.journal.Resume;
import io.tidewater.source.mysql.MySqlServer;
import io.tidewater.source.outbox.Dispatch;
import io.tidewater.source.outbox.Outbox;
import io.tidewater.source.poll.Poller;
import io.tidewater.source.poll.SyncRules;
import io.tidewater.source.status.Activity;
import io.tidewater.source.status.Report;
import io.tidewater.source.value.Charsets;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of the source: its connections and threads. The first failure ends it. */
final class SourceRun implements BinlogStream.Receiver, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SourceRun.class);
  private static final int BATCH_BYTES = 512 << 10;
  // What stays of such a batch goes in a header.
  private static final int ENVELOPES_BATCH_BYTES = 128 << 10;
  private static final Duration TICK = Duration.ofMillis(25);
  private static final int NO_PRIVILEGE = 1227;

  private final MySqlServer server;
  private final Journal journal;
  private final Activity activity;
  private final Dispatch dispatch;
  private final long pollBytes;
  private final CopyThreads threads = new CopyThreads();
  private final Replicator replicator;
  private final BinlogDecoder decoder;
  private final BinlogStream stream;
  private final BinlogStream.@Nullable Start from;
  // Guards the decoder and the replicator.
  private final ReentrantLock lock = new ReentrantLock();

  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  private SourceRun(
      SourceConfig config,
      @Nullable Map<String, Object> offset,
      MySqlServer server,
      Journal journal,
      Activity activity) {
    this.activity = activity;
    // Envelopes take a hundred times the heap of their batches.
    this.pollBytes = config.envelopes().isPresent() ? 8 << 10 : Long.MAX_VALUE;
    this.server = server;
    this.journal = journal;
    History history = new History(journal);
    Checkpoint stored = offset == null ? null : Checkpoint.fromOffset(offset);
    boolean binlog = config.syncs().needsBinlog();
    Checkpoint start =
        Resume.start(
            history, stored, binlog ? server::state : null, config.stopIfPurged(), Instant.now());
    Resume.checkLandmark(history, start, server::stands);
    this.from = binlog ? startOf(start) : null;
    this.dispatch = new Dispatch(history, start);

    Database database = server.database();
    Copiers copiers =
        new Copiers(database, threads, config.copyThreads(), config.chunkRows(), config.copyRate());
    Outbox outbox =
        new Outbox(
            dispatch,
            history,
            config.topicPrefix(),
            start,
            config.envelopes().isPresent() ? ENVELOPES_BATCH_BYTES : BATCH_BYTES);
    this.replicator =
        new Replicator(
            new Surroundings(
                config.capture(),
                database,
                copiers,
                history,
                outbox,
                activity,
                InstantSource.system()),
            start,
            CopiedRows.fromOffset(offset),
            Poller.start(
                new Poller.Context(
                    config.syncs(),
                    config.debezium()::includes,
                    config.capture().types(),
                    server.polls(),
                    copiers,
                    outbox),
                start,
                Instant.now()));
    TransactionDecoder transactions =
        new TransactionDecoder(
            replicator, new Charsets(server), server::fold, config.cacheDirectory());
    this.decoder =
        new BinlogDecoder(
            replicator, transactions, history::pass, server.uuid(), server.hasChecksums());
    this.stream = new BinlogStream(config.debezium(), this);
  }

  static SourceRun start(
      SourceConfig config, @Nullable Map<String, Object> offset, Activity activity) {
    MySqlServer server = new MySqlServer(config.debezium(), config.syncs().needsBinlog());
    Journal journal = null;
    try {
      journal =
          new KafkaJournal(
              config.historyTopic(),
              config.connectorName(),
              config.historyClient("producer"),
              config.historyClient("consumer"));
      SourceRun run = new SourceRun(config, offset, server, journal, activity);
      BinlogStream.Start from = run.from;
      if (from != null) {
        LOG.info("Streaming from {}", from);
        run.threads.execute(() -> run.stream.run(from));
      }
      run.threads.execute(run::keepTicking);
      return run;
    } catch (RuntimeException e) {
      server.close();
      if (journal != null) {
        journal.close();
      }
      throw e;
    }
  }

  List<Dispatch.Outgoing> poll(Duration patience) throws InterruptedException {
    Throwable cause = failure.get();
    if (cause == null) {
      return dispatch.take(patience, pollBytes);
    }
    if (cause instanceof Error) {
      throw new ConnectException("Cannot go on after " + cause, cause);
    }
    if (Throwables.getRootCause(cause) instanceof ServerException refusal
        && refusal.getErrorCode() == NO_PRIVILEGE) {
      throw new ReplicationException(
          "from this server",
          "the user may not read the binlog",
          "Grant it REPLICATION SLAVE. " + SyncRules.WITHOUT_BINLOG);
    }
    throw cause instanceof RuntimeException unchecked
        ? unchecked
        : new IllegalStateException(cause.getMessage(), cause);
  }

  Optional<Report> delivered() {
    return dispatch.delivered();
  }

  boolean isSteady() {
    return replicator.isSteady();
  }

  @Override
  public byte @Nullable [] read(InputStream in) throws IOException {
    return BinlogDecoder.readEvent(in);
  }

  @Override
  public void connected(long serverId) {
    checkState(
        serverId == server.serverId(),
        "Cannot stream: the binlog connection leads to another server than the queries do");
  }

  @Override
  public void accept(byte[] event) {
    activity.heard();
    step(() -> decoder.accept(event));
  }

  @Override
  public void failed(Throwable cause) {
    failure.compareAndSet(null, cause);
  }

  private BinlogStream.Start startOf(Checkpoint start) {
    if (start.byGtid()) {
      return new BinlogStream.Start(Gtids.text(start.position()), "", 4);
    }
    String file =
        server
            .state(new Position())
            .fileOf(start.coordinate())
            .orElseThrow(
                () -> new IllegalStateException("The binlog file to resume in has just gone"));
    return new BinlogStream.Start(null, file, Coordinates.offset(start.coordinate()));
  }

  /** A busy stream ticks by itself; this is for a quiet one. */
  private void keepTicking() {
    while (failure.get() == null) {
      threads.awaitJob(TICK);
      step(replicator::tick);
    }
  }

  /** After a failure the state may be torn, so it is latched before anyone else sees the state. */
  private void step(Runnable step) {
    lock.lock();
    try {
      if (failure.get() == null) {
        step.run();
      }
    } catch (RuntimeException | Error e) {
      failed(e);
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    failed(new CancellationException("The source is stopping"));
    stream.stop();
    dispatch.close();
    server.close();
    lock.lock();
    try {
      replicator.close();
      decoder.close();
    } finally {
      lock.unlock();
    }
    threads.close();
    journal.close();
  }
}
