package io.tidewater.format;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Work on other threads. */
public final class Jobs {
  private Jobs() {}

  /** A job's result, or its own exception. */
  public static <T> T await(CompletableFuture<T> job) {
    try {
      return job.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }
}
