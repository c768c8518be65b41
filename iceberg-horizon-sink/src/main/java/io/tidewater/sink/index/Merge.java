package io.tidewater.sink.index;

import it.unimi.dsi.fastutil.objects.ObjectHeapPriorityQueue;
import java.util.List;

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
      Segment segment = run.segment(next);
      int entry = Run.inSegment(next++);
      high = segment.high(entry);
      low = segment.low(entry);
      value = segment.value(entry);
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

  private final ObjectHeapPriorityQueue<Cursor> cursors = new ObjectHeapPriorityQueue<>();

  public Merge(List<Run> runs) {
    runs.stream().map(Cursor::new).filter(Cursor::advance).forEach(cursors::enqueue);
  }

  public boolean hasEntry() {
    return !cursors.isEmpty();
  }

  public boolean isAt(long high, long low) {
    return hasEntry() && high() == high && low() == low;
  }

  public long high() {
    return cursors.first().high;
  }

  public long low() {
    return cursors.first().low;
  }

  /** Returns the entry's value and moves on. */
  public long take() {
    Cursor cursor = cursors.first();
    long value = cursor.value;
    if (cursor.advance()) {
      cursors.changed();
    } else {
      cursors.dequeue();
    }
    return value;
  }
}
