package io.tidewater.source.copy;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** Threads for jobs, which wake whoever drives the copies as each one ends. */
public final class CopyThreads implements Executor, AutoCloseable {
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("tidewater-source-%d").build());
  private final Semaphore ended = new Semaphore(0);

  @Override
  public void execute(Runnable job) {
    threads.execute(() -> {
      job.run();
      ended.release();
    });
  }

  /** Returns once a job has ended since the last call, or after a time. */
  public void awaitJob(Duration longest) {
    if (Uninterruptibles.tryAcquireUninterruptibly(ended, longest)) {
      ended.drainPermits();
    }
  }

  @Override
  public void close() {
    threads.shutdown();
  }
}
