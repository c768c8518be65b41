package io.tidewater.sink.stream;

import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Commits one batch exactly once, or finds that another writer got there first. */
final class Committer {
  private static final Logger LOG = LoggerFactory.getLogger(Committer.class);
  // Horizon refuses a commit within about half a second of the last.
  private static final Duration FIRST_PAUSE = Duration.ofMillis(600);
  private static final int ATTEMPTS = 6;

  private final TableName table;
  private final TableStore store;
  private final Consumer<Duration> sleeper;

  Committer(TableName table, TableStore store, Consumer<Duration> sleeper) {
    this.table = table;
    this.store = store;
    this.sleeper = sleeper;
  }

  /** Moves the table from one progress to the next. */
  void commit(@Nullable Progress from, Progress to) {
    boolean mayHaveLanded = false;
    for (int attempt = 1; ; attempt++) {
      try {
        TableStore.Stored stored = store.load();
        Progress found = stored.progress();
        if (found != null && found.commitId().equals(to.commitId())) {
          break;
        }
        // The fence. With the store's own check, it keeps a stale task from going back in time.
        if (found != null && (from == null || !found.commitId().equals(from.commitId()))) {
          throw new Rewind("another writer has committed to it");
        }
        if (found == null && stored.hasRows() && mayHaveLanded) {
          throw new Rewind("its progress vanished while the outcome of a commit was unknown");
        }
        mayHaveLanded = true;
        store.commit(to);
        break;
      } catch (Rewind | ReplicationException e) {
        throw e;
      } catch (RuntimeException e) {
        if (attempt == ATTEMPTS) {
          throw e;
        }
        LOG.warn("Will try the commit to {} again: {}", table, e.toString());
        sleeper.accept(FIRST_PAUSE.multipliedBy(1L << (attempt - 1)));
      }
    }
    store.discard();
  }
}
