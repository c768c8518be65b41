package io.tidewater.sink.storage;

import static java.util.Objects.requireNonNull;

import io.tidewater.format.TableName;
import io.tidewater.sink.stream.Patience;
import io.tidewater.sink.stream.Rewind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jspecify.annotations.Nullable;

/**
 * Runs work on a table's storage with credentials that are current, and tries again if it fails.
 */
final class Access {
  interface Work<T> {
    T with(Lease lease, boolean again) throws IOException;
  }

  private final TableName table;
  private final Supplier<BaseTable> loader;
  private final Patience patience;
  private @Nullable Lease lease;
  private volatile boolean closed;

  Access(TableName table, Supplier<BaseTable> loader, Patience patience) {
    this.table = table;
    this.loader = loader;
    this.patience = patience;
  }

  synchronized void loaded(BaseTable loaded) {
    lease = Lease.of(loaded, patience.clock().instant());
  }

  /** Storage does not say plainly that credentials have expired, so any failure renews them. */
  <T> T run(String action, Work<T> work) {
    Patience.Tries tries = patience.toDo(action, table);
    for (boolean again = false; ; again = true) {
      Lease used = null;
      try {
        used = current();
        return work.with(used, again);
      } catch (NotFoundException e) {
        throw e;
      } catch (IOException | RuntimeException e) {
        forget(used);
        tries.failed(
            e instanceof IOException io ? new UncheckedIOException(io) : (RuntimeException) e);
      }
    }
  }

  private synchronized Lease current() {
    if (closed) {
      throw new Rewind("its writer has ended");
    }
    if (lease == null || !patience.clock().instant().isBefore(lease.renewAt())) {
      loaded(loader.get());
    }
    return requireNonNull(lease);
  }

  @SuppressWarnings("ReferenceEquality") // Another thread may have renewed it already.
  private synchronized void forget(@Nullable Lease failed) {
    lease = lease == failed ? null : lease;
  }

  void close() {
    closed = true;
  }
}
