package io.tidewater.sink.delta;

import io.tidewater.format.Jobs;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Shares jobs out over the cores. Each caller has threads of its own, so one that waits holds up no
 * other.
 */
public record SideBySide(Executor executor) {
  private static final int WIDTH = Math.min(8, Runtime.getRuntime().availableProcessors());

  /** Returns, or throws the first failure, only once no job is running. */
  <T> void forEach(List<T> items, Consumer<T> job) {
    Queue<T> left = new ConcurrentLinkedQueue<>(items);
    Runnable work =
        () -> {
          try {
            for (T item; (item = left.poll()) != null; ) {
              job.accept(item);
            }
          } finally {
            left.clear();
          }
        };
    if (items.size() < 2) {
      work.run();
      return;
    }
    Jobs.await(
        CompletableFuture.allOf(
            Stream.generate(() -> CompletableFuture.runAsync(work, executor))
                .limit(Math.min(WIDTH, items.size()))
                .toArray(CompletableFuture<?>[]::new)));
  }
}
