package io.tidewater.sink.index;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Takes entries in any order, in bounded heap, and makes runs of them. */
public final class Sorter implements AutoCloseable {
  private static final int PLACE_BITS = 17;
  private static final int MAX_ENTRIES = 1 << PLACE_BITS;
  private static final int FIRST_ENTRIES = 64;

  private final Path directory;
  private final List<Run> runs = new ArrayList<>();
  private long[] entries = new long[FIRST_ENTRIES * Run.WIDTH];
  private int count;

  public Sorter(Path directory) {
    this.directory = directory;
  }

  public void add(long high, long low, long value) {
    if (count == MAX_ENTRIES) {
      sortIntoRun();
    } else if (count * Run.WIDTH == entries.length) {
      entries = Arrays.copyOf(entries, entries.length * 2);
    }
    int at = count++ * Run.WIDTH;
    entries[at] = high;
    entries[at + 1] = low;
    entries[at + 2] = value;
  }

  public long heapBytes() {
    return (long) entries.length * Long.BYTES;
  }

  /** All entries so far, in runs that this sorter still owns. */
  public List<Run> runs() {
    if (count > 0) {
      sortIntoRun();
      entries = new long[FIRST_ENTRIES * Run.WIDTH];
    }
    return List.copyOf(runs);
  }

  /** As {@link #runs}, but the caller must close them. */
  public List<Run> takeRuns() {
    List<Run> taken = runs();
    runs.clear();
    return taken;
  }

  private void sortIntoRun() {
    try (RunWriter writer = new RunWriter(directory)) {
      for (int entry : order()) {
        int at = entry * Run.WIDTH;
        writer.add(entries[at], entries[at + 1], entries[at + 2]);
      }
      runs.add(writer.finish());
      count = 0;
    }
  }

  /**
   * The JDK sorts plain longs several times faster than anything sorts triples. So this sorts the
   * leading bits of each key with its place, and then only the entries that share those bits.
   */
  private int[] order() {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      min = Math.min(min, entries[i * Run.WIDTH]);
      max = Math.max(max, entries[i * Run.WIDTH]);
    }
    int dropped = Math.max(0, PLACE_BITS + 1 - Long.numberOfLeadingZeros(max - min));
    long[] packed = new long[count];
    for (int i = 0; i < count; i++) {
      packed[i] = (entries[i * Run.WIDTH] - min) >>> dropped << PLACE_BITS | i;
    }
    Arrays.sort(packed);
    int[] order = new int[count];
    int first = 0;
    for (int i = 0; i < count; i++) {
      order[i] = (int) packed[i] & (MAX_ENTRIES - 1);
      if (i + 1 == count || packed[i + 1] >>> PLACE_BITS != packed[i] >>> PLACE_BITS) {
        if (i > first) {
          IntArrays.quickSort(order, first, i + 1, this::compare);
        }
        first = i + 1;
      }
    }
    return order;
  }

  private int compare(int a, int b) {
    return Arrays.compare(
        entries, a * Run.WIDTH, (a + 1) * Run.WIDTH, entries, b * Run.WIDTH, (b + 1) * Run.WIDTH);
  }

  @Override
  public void close() {
    runs.forEach(Run::close);
    runs.clear();
  }
}
