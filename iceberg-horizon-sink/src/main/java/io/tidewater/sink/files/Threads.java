package io.tidewater.sink.files;

import com.google.common.util.concurrent.MoreExecutors;
import io.tidewater.format.Jobs;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The threads that one table's files are written and read on. Each caller gets threads of its own,
 * so a table whose storage is failing holds up no other.
 *
 * @param executor must start each job at once
 * @param width how many jobs one table runs side by side
 * @param chunkBytes the heap that rows take before they are handed to a thread
 */
public record Threads(Executor executor, int width, long chunkBytes) {
  /** In place of Iceberg's own pools, which all tables share. */
  public static final ExecutorService CALLER = MoreExecutors.newDirectExecutorService();

  public static Threads of(Executor executor) {
    return new Threads(executor, Math.min(8, Runtime.getRuntime().availableProcessors()), 1 << 20);
  }

  /** Returns, or throws the first failure, only once no job is running. */
  public <T> void forEach(List<T> items, Consumer<T> job) {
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
    Jobs.await(
        CompletableFuture.allOf(
            Stream.generate(() -> CompletableFuture.runAsync(work, executor))
                .limit(Math.min(width, items.size()))
                .toArray(CompletableFuture<?>[]::new)));
  }
}
