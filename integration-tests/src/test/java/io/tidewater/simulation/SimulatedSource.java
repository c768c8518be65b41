package io.tidewater.simulation;

import io.tidewater.source.binlog.Coordinates;
import io.tidewater.source.binlog.RowEvent;
import io.tidewater.source.capture.CaptureSettings;
import io.tidewater.source.capture.Replicator;
import io.tidewater.source.capture.Surroundings;
import io.tidewater.source.copy.Copiers;
import io.tidewater.source.ddl.Statement;
import io.tidewater.source.journal.Checkpoint;
import io.tidewater.source.journal.CopiedRows;
import io.tidewater.source.journal.History;
import io.tidewater.source.journal.Journal;
import io.tidewater.source.journal.Resume;
import io.tidewater.source.outbox.Dispatch;
import io.tidewater.source.outbox.Outbox;
import io.tidewater.source.poll.Poller;
import io.tidewater.source.status.Activity;
import io.tidewater.source.status.Report;
import io.tidewater.source.value.TypeOptions;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;

/** One run of the source, with Connect's producer, cut into steps that a schedule interleaves. */
final class SimulatedSource {
  private final FakeMySql mysql;
  private final Random random;
  private final Dispatch dispatch;
  private final Replicator replicator;
  private final List<Runnable> jobs = new ArrayList<>();
  private final Deque<Dispatch.Outgoing> inFlight = new ArrayDeque<>();
  private int transactions;
  private int events = -1;
  private boolean fenced;
  private boolean lostOne;
  private boolean trustsTheProducer;
  private Report shown;
  private Map<String, Object> acknowledged;

  SimulatedSource(
      FakeMySql mysql,
      Journal journal,
      Map<String, Object> offset,
      InstantSource clock,
      Random random) {
    this.mysql = mysql;
    this.random = random;
    History history = new History(journal);
    Checkpoint start =
        Resume.start(
            history,
            offset == null ? null : Checkpoint.fromOffset(offset),
            sent -> mysql.server(),
            false,
            clock.instant());
    this.dispatch = new Dispatch(history, start);
    Outbox outbox = new Outbox(dispatch, history, "p", start, random.nextBoolean() ? 30 : 10_000);
    Copiers copiers =
        new Copiers(mysql, jobs::add, 1 + random.nextInt(3), 2 + random.nextInt(5), 1_000);
    CaptureSettings settings =
        new CaptureSettings(table -> true, TypeOptions.DEFAULTS, Map.of(), Duration.ZERO, false);
    this.replicator =
        new Replicator(
            new Surroundings(settings, mysql, copiers, history, outbox, new Activity(), clock),
            start,
            CopiedRows.fromOffset(offset),
            Poller.idle());
    this.transactions = (int) Coordinates.offset(start.coordinate());
    replicator.reach(start.coordinate());
  }

  /** Takes one event of the binlog, or ticks at its end. */
  void stream() {
    if (transactions == mysql.binlog().size()) {
      replicator.tick();
      return;
    }
    FakeMySql.Transaction transaction = mysql.binlog().get(transactions);
    if (events < 0) {
      replicator.begin(transaction.begin());
    } else if (events == transaction.events().size()) {
      replicator.reach(FakeMySql.coordinate(++transactions));
      events = -1;
      return;
    } else if (transaction.events().get(events) instanceof RowEvent rows) {
      replicator.rows(rows);
    } else {
      replicator.statement((Statement) transaction.events().get(events));
    }
    events++;
  }

  void runJob() {
    if (!jobs.isEmpty()) {
      jobs.remove(random.nextInt(jobs.size())).run();
    }
  }

  void poll() {
    try {
      if (!fenced) {
        List<Dispatch.Outgoing> taken = dispatch.take(Duration.ZERO, Long.MAX_VALUE);
        inFlight.addAll(taken);
        if (trustsTheProducer) {
          taken.forEach(record -> record.receipt().run());
        }
      }
    } catch (FakeJournal.Fenced e) {
      fenced = true;
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** From now on a record counts as acknowledged as soon as Connect has it. */
  void trustTheProducer() {
    trustsTheProducer = true;
  }

  /** The report that a status would carry now, if it has news. */
  Optional<Report> news() {
    Optional<Report> news = dispatch.delivered().filter(report -> report.differsFrom(shown));
    shown = news.orElse(shown);
    return news;
  }

  /** Hands one record to the broker. Returns whether there was one. */
  boolean produce(Consumer<Dispatch.Outgoing> broker) {
    Dispatch.Outgoing record = inFlight.poll();
    if (record != null) {
      broker.accept(record);
      if (!trustsTheProducer) {
        record.receipt().run();
      }
      acknowledged = lostOne ? acknowledged : record.offset();
    }
    return record != null;
  }

  /** A send fails. Connect may send later records, but stores no later offset. */
  void loseRecord() {
    lostOne |= inFlight.poll() != null;
  }

  boolean hasLostRecord() {
    return lostOne;
  }

  Optional<Map<String, Object>> acknowledgedOffset() {
    return Optional.ofNullable(acknowledged);
  }
}
