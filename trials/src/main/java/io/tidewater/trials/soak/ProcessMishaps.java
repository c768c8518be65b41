package io.tidewater.trials.soak;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.kafka.Worker;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Faults of the servers and of the cluster of workers. */
final class ProcessMishaps {
  // Longer than a session, so that the other worker takes over.
  private static final Duration FREEZE = Duration.ofSeconds(9);

  private ProcessMishaps() {}

  static List<Mishap> all(Sandbox sandbox, List<Worker> workers, Pipeline pipeline, Watch watch) {
    return List.of(
        new Mishap("worker killed", 2, random -> Mishap.any(workers, random).start()),
        new Mishap(
            "worker killed and its disk wiped",
            1,
            random -> {
              Worker worker = Mishap.any(workers, random);
              worker.kill();
              worker.wipeDisk();
              worker.start();
            }),
        new Mishap(
            "worker frozen",
            3,
            random -> {
              Worker worker = Mishap.any(workers, random);
              worker.freeze();
              Uninterruptibles.sleepUninterruptibly(FREEZE);
              worker.thaw();
            }),
        new Mishap("broker killed", 2, random -> sandbox.broker().start()),
        new Mishap("MySQL killed", 3, random -> sandbox.mysql().recover()),
        new Mishap(
            "index wiped under running workers",
            4,
            random -> workers.forEach(worker -> watch.await("a wipe", () -> wipe(worker)))),
        new Mishap(
            "sink's consumers evicted",
            6,
            random -> {
              // Only a group that has settled has members to evict.
              watch.awaitProgress();
              pipeline.evictSink();
            }),
        new Mishap(
            "sink's number of tasks set",
            4,
            random -> {
              String tasks = Integer.toString(1 + random.nextInt(3));
              // Connect leaves the tasks alone unless a setting differs.
              String interval = Integer.toString(1000 + random.nextInt(1000));
              pipeline.sink("tasks.max", tasks).sink("commit.interval.ms", interval).deploySink();
            }),
        new Mishap(
            "source restarted", 3, random -> sandbox.connect().restart(pipeline.sourceName())));
  }

  // A running worker's files come and go, and either can make the deletion fail.
  private static boolean wipe(Worker worker) {
    try {
      worker.wipeDisk();
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
