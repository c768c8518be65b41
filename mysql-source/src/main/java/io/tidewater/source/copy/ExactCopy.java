package io.tidewater.source.copy;

import io.tidewater.format.Jobs;
import io.tidewater.source.value.RowMapping;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Copies a table from one read view, in one piece. It cannot be resumed. */
public final class ExactCopy {
  private final Copiers copiers;
  private final Database.Reader view;
  private final RowMapping mapping;
  private final CopyProgress progress;
  private @Nullable CompletableFuture<Database.Rows> reading;
  private boolean finished;

  public ExactCopy(
      Copiers copiers, Database.Reader view, RowMapping mapping, CopyProgress progress) {
    this.progress = progress;
    this.copiers = copiers;
    this.view = view;
    this.mapping = mapping;
    copiers.reserve();
  }

  public boolean isFinished() {
    return finished;
  }

  /** Sends the rows that have been read, and reads on. To be called between transactions. */
  public void collect(Instant now, Consumer<@Nullable Object[]> out) {
    if (reading != null && !(reading.isDone() && copiers.mayRead(now))) {
      return;
    }
    Database.Rows read = reading == null ? null : Jobs.await(reading);
    if (read != null && read.complete()) {
      cancel();
    } else {
      reading =
          copiers.start(() -> {
            progress.estimate(copiers.database());
            return view.next(mapping);
          });
    }
    if (read != null) {
      copiers.read(read.rows().size(), now);
      read.rows().forEach(out);
    }
  }

  public void cancel() {
    if (!finished) {
      finished = true;
      copiers.release();
      view.close();
    }
  }
}
