package io.tidewater.sink.stream;

import io.tidewater.format.Change;
import io.tidewater.format.Invalid;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Counts changes by their kind. For one thread at a time. */
@SuppressWarnings("EnumOrdinal") // An array, because this counts every row.
public final class Tally {
  /** What is counted. */
  public enum Kind {
    ROWS_COPIED,
    ROWS_INSERTED,
    ROWS_UPDATED,
    ROWS_DELETED,
    CASCADES,
    TRUNCATES,
    INVALID_VALUES;

    public String words() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  private final long[] counts = new long[Kind.values().length];

  /** Returns when MySQL committed the first of the transactions, in microseconds, or else 0. */
  long add(List<Change> changes) {
    long first = 0;
    for (Change change : changes) {
      if (change instanceof Change.Copied copied) {
        count(Kind.ROWS_COPIED, copied.row());
      } else if (change instanceof Change.Insert insert) {
        count(Kind.ROWS_INSERTED, insert.row());
      } else if (change instanceof Change.Update update) {
        count(Kind.ROWS_UPDATED, update.after());
      } else if (change instanceof Change.Delete) {
        count(Kind.ROWS_DELETED);
      } else if (change instanceof Change.Begin begin) {
        first = first == 0 ? begin.micros() : first;
      } else if (change instanceof Change.Cascade) {
        count(Kind.CASCADES);
      } else if (change instanceof Change.Truncate) {
        count(Kind.TRUNCATES);
      }
    }
    return first;
  }

  public long of(Kind kind) {
    return counts[kind.ordinal()];
  }

  long total() {
    return Arrays.stream(counts).sum();
  }

  Tally plus(Tally other) {
    Tally sum = new Tally();
    Arrays.setAll(sum.counts, i -> counts[i] + other.counts[i]);
    return sum;
  }

  private void count(Kind kind) {
    counts[kind.ordinal()]++;
  }

  private void count(Kind kind, @Nullable Object[] row) {
    count(kind);
    for (Object cell : row) {
      if (cell instanceof Invalid) {
        count(Kind.INVALID_VALUES);
      }
    }
  }

  @Override
  public String toString() {
    String text =
        Arrays.stream(Kind.values())
            .filter(kind -> of(kind) > 0)
            .map(kind -> of(kind) + " " + kind.words())
            .collect(Collectors.joining(", "));
    return text.isEmpty() ? "no rows" : text;
  }
}
