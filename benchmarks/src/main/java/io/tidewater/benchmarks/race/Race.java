package io.tidewater.benchmarks.race;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import io.tidewater.benchmarks.tables.Rows;
import io.tidewater.benchmarks.tables.Shape;
import io.tidewater.sandbox.Checkout;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.compare.Digests;
import io.tidewater.sandbox.pipeline.Pipeline;
import io.tidewater.sandbox.process.ChildProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ObjLongConsumer;
import org.apache.kafka.clients.admin.Admin;

/** Gives one table's copy and backlogs to each contender in turn, Tidewater first. */
public final class Race {
  private static final String WARM_UP = "warmup";
  private static final int WARM_UP_ROWS = 500_000;

  private final Sandbox sandbox;
  private final Pipeline pipeline;
  private final String table;
  private final Meter meter;
  private final List<Contender> contenders = new ArrayList<>();

  public Race(Sandbox sandbox, Pipeline pipeline, String table, Meter meter, boolean withPeer) {
    this.sandbox = sandbox;
    this.pipeline = pipeline;
    this.table = table;
    this.meter = meter;
    contenders.add(new Tidewater(pipeline, table));
    if (withPeer) {
      warmUp();
      contenders.add(new Peer("peer", sandbox, pipeline, table));
    }
  }

  /**
   * Whoever goes first would otherwise pay for compiling what both use: Connect, Kafka's clients,
   * TLS and the servers. Only the peer does this, so Tidewater's own code still starts cold.
   */
  private void warmUp() {
    new Rows(pipeline.session(), WARM_UP, Shape.orders()).load(WARM_UP_ROWS);
    Peer peer = new Peer(WARM_UP, sandbox, pipeline, WARM_UP);
    peer.copy(WARM_UP_ROWS);
    peer.remove();
    pipeline.execute("DROP TABLE " + WARM_UP);
  }

  public void copy(long rows) {
    run("Copy", rows, Contender::copy);
  }

  /** The changes were made while both sources were stopped. */
  public void backlog(String name, long changes) {
    run(name, changes, Contender::catchUp);
  }

  /** Fails unless every cell of Tidewater's table equals MySQL's. */
  public void check() {
    Digests.requireEqual(
        sandbox.mysql(), pipeline.database(), table, pipeline.table(table).orElseThrow());
    System.out.println("  Every cell of Tidewater's table equals MySQL's.");
    timeVerify();
  }

  /** From the start of its JVM to its end. It fails unless it finds the table equal. */
  private void timeVerify() {
    long rows = pipeline.session().number("SELECT COUNT(*) FROM " + table);
    Stopwatch watch = Stopwatch.createStarted();
    verify(sandbox, pipeline.sourceName(), pipeline.sinkName());
    double seconds = watch.elapsed().toMillis() / 1e3;
    System.out.printf(
        Locale.ROOT,
        "  tidewater verify %,d rows in %.1f s, %,.0f a second%n",
        rows,
        seconds,
        rows / seconds);
  }

  static void verify(Sandbox sandbox, String source, String sink) {
    ChildProcess.run(
        "tidewater verify",
        List.of(
            Checkout.find().root().resolve("tidewater").toString(),
            "verify",
            "--connect",
            sandbox.connect().url(),
            "--source",
            source,
            "--sink",
            sink),
        sandbox.options().directory().resolve("logs/verify.log"));
  }

  private void run(String name, long rows, ObjLongConsumer<Contender> phase) {
    System.out.println("  " + name);
    List<Double> rates = new ArrayList<>();
    List<Double> sizes = new ArrayList<>();
    for (Contender contender : contenders) {
      String who = contender.getClass().getSimpleName();
      Quiet.await(sandbox, pipeline);
      long stored = kafkaBytes(contender);
      Meter.Reading reading =
          meter.measure(name + " " + who, rows, () -> phase.accept(contender, rows));
      contender.stopSource();
      rates.add(reading.rate());
      sizes.add((double) (kafkaBytes(contender) - stored) / rows);
      System.out.printf(
          Locale.ROOT,
          "    %-9s %s %,7.0f B a row in Kafka%n",
          who,
          reading,
          Iterables.getLast(sizes));
    }
    if (contenders.size() > 1) {
      System.out.printf(
          Locale.ROOT,
          "    Ratio     %.2f times the rate, %.2f times the bytes%n",
          rates.get(0) / rates.get(1),
          sizes.get(0) / sizes.get(1));
    }
  }

  private long kafkaBytes(Contender contender) {
    try (Admin admin = sandbox.broker().admin()) {
      return admin
          .describeLogDirs(List.of(1))
          .allDescriptions()
          .toCompletionStage()
          .toCompletableFuture()
          .join()
          .values()
          .stream()
          .flatMap(directories -> directories.values().stream())
          .flatMap(directory -> directory.replicaInfos().entrySet().stream())
          .filter(replica -> replica.getKey().topic().startsWith(contender.topicPrefix()))
          .mapToLong(replica -> replica.getValue().size())
          .sum();
    }
  }
}
