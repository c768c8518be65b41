package io.tidewater.trials.soak;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.MoreExecutors;
import io.tidewater.sandbox.Checkout;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.SandboxOptions;
import io.tidewater.sandbox.command.StackOptions;
import io.tidewater.sandbox.kafka.Worker;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs transfers between accounts under random faults, and checks every snapshot. */
@Command(
    name = "soak",
    description = "Runs transfers between accounts under random faults, and checks every snapshot.")
public final class SoakCommand implements Callable<Integer> {
  private static final int PAUSE_MILLIS = 50;
  private static final Duration CREDENTIAL_LIFE = Duration.ofSeconds(60);

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where data and logs go (default: target/soak).")
  Path directory = Checkout.find().root().resolve("target/soak");

  @Option(names = "--faults", paramLabel = "N", description = "How many (default: 200).")
  int faults = 200;

  @Option(names = "--seed", description = "Decides the faults and their order (default: random).")
  long seed = ThreadLocalRandom.current().nextInt(1_000_000);

  @Mixin StackOptions stack = new StackOptions(SandboxOptions.Storage.S3);

  @Override
  public Integer call() throws IOException {
    checkArgument(faults >= 0, "Cannot run %s faults", faults);
    System.out.printf("Soak of %d faults with --seed %d%n", faults, seed);
    // Workers are killed often, so the optimising compiler would cost more than it saves.
    SandboxOptions options =
        stack.options(directory).withWorkerOptions(List.of("-XX:TieredStopAtLevel=1"));
    ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    // The pipeline is not closed: its servers end, and after a failure they may not answer.
    try (Sandbox sandbox = StackOptions.start(options)) {
      soak(sandbox, new Pipeline(sandbox, "soak").patience(Duration.ofMinutes(5)), thread);
    } finally {
      thread.shutdownNow();
    }
    return CommandLine.ExitCode.OK;
  }

  private void soak(Sandbox sandbox, Pipeline pipeline, ScheduledExecutorService thread)
      throws IOException {
    if (sandbox.options().catalog() == SandboxOptions.CatalogKind.HORIZON) {
      sandbox.horizon().defaultUser().tokensLast(CREDENTIAL_LIFE);
      sandbox.horizon().schema(pipeline.database()).storageCredentialsLast(CREDENTIAL_LIFE);
    }
    List<Worker> workers = List.of(sandbox.worker(), sandbox.startSecondWorker());
    Arrays.stream(Book.values()).map(Book::opening).forEach(pipeline::execute);
    Watch watch = new Watch(pipeline);
    List<Mishap> mishaps = new ArrayList<>(ProcessMishaps.all(sandbox, workers, pipeline, watch));
    mishaps.addAll(new CatalogMishaps(sandbox, pipeline, watch).all());

    try (Teller teller = new Teller(sandbox.mysql(), pipeline.database(), new Random(seed))) {
      Future<?> transfers =
          thread.scheduleWithFixedDelay(teller, 0, PAUSE_MILLIS, TimeUnit.MILLISECONDS);
      pipeline.sink("commit.interval.ms", "1500").deploy();
      watch.awaitProgress();
      Multiset<String> struck = strike(mishaps, watch, transfers);
      watch.awaitProgress();

      checkState(
          MoreExecutors.shutdownAndAwaitTermination(thread, Duration.ofMinutes(2)),
          "The last transfer did not end");
      pipeline.reconnect(sandbox.mysql());
      pipeline.awaitEqual();
      watch.audit();
      System.out.println();
      struck.forEachEntry((name, count) -> System.out.printf("%5d  %s%n", count, name));
      System.out.printf(
          "%nPassed %d faults and %d transactions with --seed %d. All %d snapshots after the first"
              + " copy have the same total balance, no account went back in time, and the tables"
              + " equal MySQL's.%n",
          faults, teller.committed(), seed, watch.snapshotsChecked());
    }
  }

  private Multiset<String> strike(List<Mishap> mishaps, Watch watch, Future<?> transfers)
      throws IOException {
    Random random = new Random(seed);
    // Each kind comes once at first, so that chance leaves none out.
    List<Mishap> firstRound = new ArrayList<>(mishaps);
    Collections.shuffle(firstRound, random);
    Multiset<String> struck = TreeMultiset.create();
    Stopwatch elapsed = Stopwatch.createStarted();
    for (int i = 1; i <= faults; i++) {
      if (transfers.isDone()) {
        Futures.getUnchecked(transfers);
      }
      Mishap mishap = i <= firstRound.size() ? firstRound.get(i - 1) : Mishap.draw(mishaps, random);
      System.out.printf("%5d s  fault %d: %s%n", elapsed.elapsed().toSeconds(), i, mishap.name());
      mishap.strike().run(random);
      struck.add(mishap.name());
      // Otherwise the next fault meets a pipeline that is still recovering from this one.
      if (random.nextInt(3) == 0) {
        watch.awaitProgress();
      }
    }
    return struck;
  }
}
