package io.tidewater.sink.index;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Walks several runs as one, in order. */
public final class Merge {
  private static final class Cursor implements Comparable<Cursor> {
    final Run run;
    long next;
    long high;
    long low;
    long value;

    Cursor(Run run) {
      this.run = run;
    }

    boolean advance() {
      if (next == run.size()) {
        return false;
      }
      high = run.get(next, 0);
      low = run.get(next, 1);
      value = run.get(next++, 2);
      return true;
    }

    @Override
    public int compareTo(Cursor other) {
      if (high != other.high) {
        return Long.compare(high, other.high);
      }
      return low != other.low ? Long.compare(low, other.low) : Long.compare(value, other.value);
    }
  }

  private final PriorityQueue<Cursor> waiting = new PriorityQueue<>();
  private @Nullable Cursor current;

  public Merge(List<Run> runs) {
    runs.stream().map(Cursor::new).filter(Cursor::advance).forEach(waiting::add);
    current = waiting.poll();
  }

  public boolean hasEntry() {
    return current != null;
  }

  public boolean isAt(long high, long low) {
    return current != null && current.high == high && current.low == low;
  }

  public long high() {
    return requireNonNull(current).high;
  }

  public long low() {
    return requireNonNull(current).low;
  }

  /** Returns the entry's value and moves on. */
  public long take() {
    Cursor cursor = requireNonNull(current);
    long value = cursor.value;
    if (!cursor.advance()) {
      current = waiting.poll();
    } else {
      Cursor rival = waiting.peek();
      if (rival != null && rival.compareTo(cursor) < 0) {
        current = waiting.poll();
        waiting.add(cursor);
      }
    }
    return value;
  }
}
