package io.tidewater.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.format.Batch;
import io.tidewater.format.Position;
import io.tidewater.format.SourceStatus;
import io.tidewater.format.TableName;
import io.tidewater.format.batch.BatchReader;
import io.tidewater.format.batch.BatchWriter;
import io.tidewater.format.batch.ChangeBuffer;
import io.tidewater.format.batch.ChangeCodec;
import io.tidewater.sink.stream.Patience;
import io.tidewater.sink.stream.Progress;
import io.tidewater.sink.stream.TableStore;
import io.tidewater.sink.stream.TableWriter;
import io.tidewater.source.binlog.Coordinates;
import io.tidewater.source.outbox.Dispatch;
import io.tidewater.source.status.Report;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One seeded interleaving of writes, steps and faults. Tasks that were replaced keep running. Each
 * commit must show a state that MySQL had, no older than the last; in the end, its latest. A status
 * may call a table streaming only if its topic holds a state no older than that status.
 */
final class Schedule {
  static final int TRANSACTIONS = 30;
  private static final int STEPS = 900;

  /** A safeguard that is put out of action, to show that the schedules depend on it. */
  enum Sabotage {
    NONE,
    REPLAY_CHECK,
    FENCE,
    RECEIPTS
  }

  private final Random random;
  private final Sabotage sabotage;
  private final boolean checksStatuses;
  private final FakeMySql mysql;
  private final FakeJournal journal = new FakeJournal();
  private final List<SimulatedSource> sources = new ArrayList<>();
  private final List<Lane> lanes = new ArrayList<>();
  private Instant now = Instant.ofEpochSecond(1);
  private Map<String, Object> storedOffset;
  private boolean recordsLost;

  Schedule(long seed, Sabotage sabotage) {
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.sabotage = sabotage;
    // It takes another sink for each table, and so a third more time.
    this.checksStatuses = seed % 4 == 0;
    this.mysql = new FakeMySql(random);
  }

  void run() {
    IntStream.range(0, random.nextInt(10)).forEach(i -> mysql.write());
    FakeMySql.TABLES.forEach(table -> lanes.add(new Lane(table)));
    startSource();
    for (int i = 0; i < STEPS; i++) {
      step();
    }
    settle();
    for (Lane lane : lanes) {
      assertThat(lane.sinks.get(0).failure()).isEmpty();
      assertThat(lane.table.rows())
          .as("%s in the end", lane.name)
          .isEqualTo(mysql.rows(lane.name, mysql.binlog().size()));
      assertThat(lane.table.progress().phase()).isEqualTo(Progress.Phase.LIVE);
      assertThat(lane.state).isEqualTo(SourceStatus.State.STREAMING);
    }
  }

  private void step() {
    now = now.plusMillis(random.nextInt(40));
    SimulatedSource source = mostlyFirst(sources);
    Lane lane = lanes.get(random.nextInt(lanes.size()));
    int choice = random.nextInt(1000);
    if (choice < 30) {
      if (mysql.binlog().size() < TRANSACTIONS) {
        mysql.write();
      }
    } else if (choice < 430) {
      source.stream();
    } else if (choice < 550) {
      source.runJob();
    } else if (choice < 610) {
      poll(source);
    } else if (choice < 770) {
      source.produce(record -> deliver(record, random.nextInt(10) == 0 ? 2 : 1));
    } else if (choice < 950) {
      mostlyFirst(lane.sinks).step();
    } else if (choice < 962) {
      source.acknowledgedOffset().ifPresent(offset -> storedOffset = offset);
    } else if (choice < 972) {
      long durable = mostlyFirst(lane.sinks).durableOffset();
      lane.consumerOffset = durable < 0 ? lane.consumerOffset : durable;
    } else if (choice < 978) {
      lane.table.landDelayed();
    } else if (choice < 982) {
      lane.redeliver();
    } else if (choice < 995) {
      lane.startSink();
    } else if (choice < 999) {
      startSource();
    } else {
      source.loseRecord();
      recordsLost = true;
    }
  }

  /** The faults end, and the newest tasks run until nothing is left to do. */
  private void settle() {
    if (sources.get(0).hasLostRecord()) {
      startSource();
    }
    SimulatedSource source = sources.get(0);
    for (Lane lane : lanes) {
      lane.table.heal();
      // A record that Connect failed to send may stop a table until the source has restarted.
      if (recordsLost) {
        lane.startSink();
      }
    }
    for (int round = 0; round < 100; round++) {
      now = now.plusMillis(300);
      for (int i = 0; i < 20; i++) {
        source.stream();
        source.runJob();
      }
      poll(source);
      while (source.produce(record -> deliver(record, 1))) {}
    }
    for (int round = 0; round < 10; round++) {
      for (Lane lane : lanes) {
        while (lane.sinks.get(0).step()) {}
      }
      now = now.plusSeconds(2);
    }
  }

  private void startSource() {
    sources.add(0, new SimulatedSource(mysql, journal.open(), storedOffset, () -> now, random));
    if (sabotage == Sabotage.RECEIPTS) {
      sources.get(0).trustTheProducer();
    }
  }

  private void poll(SimulatedSource source) {
    source.poll();
    source.news().ifPresent(report -> lanes.forEach(lane -> lane.check(report)));
  }

  private void deliver(Dispatch.Outgoing record, int times) {
    for (Lane lane : lanes) {
      if (lane.topic().equals(record.topic())) {
        lane.records.addAll(
            Collections.nCopies(
                times,
                sabotage == Sabotage.REPLAY_CHECK
                    ? withoutPosition(record.value())
                    : record.value()));
      }
    }
  }

  private static byte[] withoutPosition(byte[] record) {
    Batch batch = new BatchReader().read(record);
    ChangeBuffer changes = new ChangeBuffer(new ChangeCodec(batch.shape()));
    batch.changes().forEach(changes::add);
    return BatchWriter.write(changes, new Position(), (index, last) -> BatchReader.envelope(record))
        .get(0);
  }

  private <T> T mostlyFirst(List<T> tasks) {
    return tasks.get(random.nextInt(4) > 0 ? 0 : random.nextInt(Math.min(3, tasks.size())));
  }

  /** One table's topic, its readers and its destination. */
  private final class Lane {
    final TableName name;
    final List<byte[]> records = new ArrayList<>();
    final List<SimulatedSink> sinks = new ArrayList<>();
    final MapTable table = new MapTable(random, this::check);
    // What a reader that meets no fault makes of the topic.
    final MapTable mirror = new MapTable(random, committed -> {});
    final SimulatedSink mirrorSink;
    SourceStatus.State state;
    long consumerOffset;
    int shown;

    Lane(TableName name) {
      this.name = name;
      mirror.heal();
      mirrorSink = sink(() -> mirror.open(false), InstantSource.fixed(now));
      startSink();
    }

    String topic() {
      return "p." + name;
    }

    void startSink() {
      sinks.add(0, sink(() -> table.open(sabotage == Sabotage.FENCE), () -> now));
    }

    private SimulatedSink sink(Supplier<TableStore> stores, InstantSource clock) {
      TableWriter.Context context =
          new TableWriter.Context(
              _ -> stores.get(),
              Duration.ofMillis(400),
              Path.of("target"),
              new Patience(clock, pause -> {}, Duration.ofDays(1)));
      return new SimulatedSink(topic(), records, consumerOffset, context);
    }

    /** A retry of the producer's comes long after its original. */
    void redeliver() {
      if (!records.isEmpty()) {
        records.add(records.get(random.nextInt(records.size())));
      }
    }

    void check(Report report) {
      state =
          report.tables().stream()
              .filter(listed -> listed.name().equals(name))
              .findFirst()
              .orElseThrow()
              .state();
      if (checksStatuses && state == SourceStatus.State.STREAMING) {
        mirrorSink.catchUp();
        int since =
            (int) Coordinates.offset(report.position().last(Coordinates.origin(FakeMySql.UUID)));
        stateOf(mirror, since, "the topic of " + name);
      }
    }

    private void check(MapTable committed) {
      if (committed.progress().phase() == Progress.Phase.COPYING && shown == 0) {
        return;
      }
      shown = stateOf(committed, shown, name.toString());
    }

    /** The first number of transactions, from one on, after which MySQL had these rows. */
    private int stateOf(MapTable committed, int since, String subject) {
      List<String> rows = committed.rows();
      return IntStream.rangeClosed(since, mysql.binlog().size())
          .filter(transactions -> mysql.rows(name, transactions).equals(rows))
          .findFirst()
          .orElseThrow(() ->
              new AssertionError(
                  subject
                      + " shows "
                      + rows
                      + ", which MySQL has not had since transaction "
                      + since));
    }
  }
}
