package io.tidewater.benchmarks.race;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.kafka.Worker;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.time.Duration;

/** Lets what came before a phase end, so that it takes no CPU from the phase. */
final class Quiet {
  private static final Duration WINDOW = Duration.ofSeconds(1);
  private static final Duration IDLE_CPU = Duration.ofMillis(100);

  private Quiet() {}

  static void await(Sandbox sandbox, Pipeline pipeline) {
    awaitFlushedPages(pipeline);
    // A compaction may outlast the phase that called for it.
    pipeline.await("the worker to be idle", () -> isIdle(sandbox.worker()));
  }

  private static boolean isIdle(Worker worker) {
    Duration before = worker.cpuTime();
    Uninterruptibles.sleepUninterruptibly(WINDOW);
    return worker.cpuTime().minus(before).compareTo(IDLE_CPU) < 0;
  }

  private static void awaitFlushedPages(Pipeline pipeline) {
    pipeline.execute(
        "SET GLOBAL innodb_max_dirty_pages_pct_lwm = 0, GLOBAL innodb_max_dirty_pages_pct = 0");
    pipeline.await(
        "MySQL to flush and purge",
        () ->
            pipeline
                    .session()
                    .number(
                        "SELECT SUM(count) FROM information_schema.innodb_metrics WHERE name IN"
                            + " ('buffer_pool_pages_dirty', 'trx_rseg_history_len')")
                < 1000);
    pipeline.execute(
        "SET GLOBAL innodb_max_dirty_pages_pct = DEFAULT, GLOBAL innodb_max_dirty_pages_pct_lwm ="
            + " DEFAULT");
  }
}
