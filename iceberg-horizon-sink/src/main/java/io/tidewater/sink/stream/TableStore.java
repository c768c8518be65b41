package io.tidewater.sink.stream;

import io.tidewater.format.Change;
import io.tidewater.format.Column;
import io.tidewater.format.TableShape;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A destination table, with the changes that wait to be committed to it. */
public interface TableStore extends AutoCloseable {
  /**
   * What a load found. An absent table has no progress and no rows.
   *
   * @param reached progress that the table has come to or passed, which its history may still show
   *     when its own has vanished
   */
  record Stored(@Nullable Progress progress, @Nullable Progress reached, boolean hasRows) {}

  /**
   * What a table takes up. Null is what its metadata does not tell.
   *
   * @param committedMillis when Tidewater last committed to it
   */
  record Footprint(
      @Nullable Long committedMillis,
      @Nullable Long dataFiles,
      @Nullable Long deleteFiles,
      long indexBytes) {}

  /**
   * Reads the table as it is now. The next commit builds on this state, and each later one on the
   * last.
   */
  Stored load();

  /**
   * Makes the table if need be, and starts it afresh: the next commit replaces the schema and the
   * current rows.
   */
  void replace(TableShape shape, boolean exactCopy);

  /** Takes changes of rows and of shape. A {@link Change.Begin} only gives their time. */
  void apply(TableShape shape, List<Change> changes);

  /**
   * Removes the rows so far whose {@link Column#STAMP} is before a time, as a change made at
   * another.
   */
  void truncateBefore(long stampMicros, long changeMicros);

  /** What a writer has left with the table, as of the last load or commit. */
  Optional<String> note();

  /** Leaves a note with the following commits. */
  void note(String text);

  /** Whether work on the table's files is under way, which {@link #tidy} must see to its end. */
  boolean isTidying();

  /** Commits such work if it is ready. The progress is the table's own, and stays as it is. */
  void tidy(Progress committed);

  /** As of the last load or commit. It makes no call. */
  Footprint footprint();

  /** Whether a commit should not wait for the timer. */
  boolean isFull();

  /**
   * Makes one attempt to commit, which fails if the table changed since it was last seen. After a
   * failure the changes still wait, and the attempt may yet have landed.
   */
  void commit(Progress progress);

  /** Whether the waiting changes leave a table as it is that already has them. */
  boolean isRepeatable();

  /** Whether the last load shows, by other means than its progress, that an attempt has landed. */
  boolean showsAnAttempt();

  /** Forgets the waiting changes, whether they have landed or are given up. */
  void discard();

  @Override
  void close();
}
