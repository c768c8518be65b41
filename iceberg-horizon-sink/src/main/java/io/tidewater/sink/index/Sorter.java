package io.tidewater.sink.index;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Takes entries in any order, in bounded heap, and makes runs of them. */
public final class Sorter implements AutoCloseable {
  private static final int MAX_ENTRIES = 1 << 17;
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
    // A copy in integer key order arrives sorted.
    if (!IntStream.range(1, count).allMatch(i -> compare(i - 1, i) <= 0)) {
      it.unimi.dsi.fastutil.Arrays.quickSort(0, count, this::compare, this::swap);
    }
    try (RunWriter writer = new RunWriter(directory)) {
      for (int at = 0; at < count * Run.WIDTH; at += Run.WIDTH) {
        writer.add(entries[at], entries[at + 1], entries[at + 2]);
      }
      runs.add(writer.finish());
      count = 0;
    }
  }

  private int compare(int a, int b) {
    int order = 0;
    for (int part = 0; order == 0 && part < Run.WIDTH; part++) {
      order = Long.compare(entries[a * Run.WIDTH + part], entries[b * Run.WIDTH + part]);
    }
    return order;
  }

  private void swap(int a, int b) {
    for (int part = 0; part < Run.WIDTH; part++) {
      long kept = entries[a * Run.WIDTH + part];
      entries[a * Run.WIDTH + part] = entries[b * Run.WIDTH + part];
      entries[b * Run.WIDTH + part] = kept;
    }
  }

  @Override
  public void close() {
    runs.forEach(Run::close);
    runs.clear();
  }
}
