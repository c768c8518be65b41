package io.tidewater.sink.index;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * Where the rows of each key are. An entry outlives its row, until a merge of runs drops it, so
 * callers check that what they find is live.
 */
public final class KeyIndex implements AutoCloseable {
  private final Path directory;
  private final List<Run> runs = new ArrayList<>();

  public KeyIndex(Path directory) {
    this.directory = directory;
  }

  /** Takes ownership of the runs. */
  public void addAll(List<Run> added) {
    added.stream().filter(run -> run.size() > 0).forEach(runs::add);
  }

  public long bytes() {
    return runs.stream().mapToLong(Run::bytes).sum();
  }

  /**
   * Merges the smallest runs, so that each run left is larger than all smaller ones together.
   * Merges all if entries of rows that are gone take the index past {@code bytesAKey}.
   */
  public void compact(LongPredicate live, long liveRows, int bytesAKey) {
    runs.sort(Comparator.comparingLong(Run::size));
    int merged = 0;
    long smaller = 0;
    for (int i = 0; i < runs.size(); i++) {
      if (runs.get(i).size() <= smaller) {
        merged = i + 1;
      }
      smaller += runs.get(i).size();
    }
    if (smaller > liveRows + liveRows / 8 && bytes() > liveRows * bytesAKey) {
      merged = runs.size();
    }
    if (merged == 0) {
      return;
    }
    List<Run> inputs = runs.subList(0, merged);
    try (RunWriter writer = new RunWriter(directory)) {
      for (Merge merge = new Merge(inputs); merge.hasEntry(); ) {
        long high = merge.high();
        long low = merge.low();
        long row = merge.take();
        if (live.test(row)) {
          writer.add(high, low, row);
        }
      }
      Run output = writer.finish();
      inputs.forEach(Run::close);
      inputs.clear();
      addAll(List.of(output));
    }
  }

  public Probe probe() {
    return new Probe();
  }

  /** Looks keys up in ascending order. */
  public final class Probe {
    private final long[] next = new long[runs.size()];

    /** Offers the rows of a key until {@code limit} were taken, and returns how many were. */
    public long offer(long high, long low, long limit, LongPredicate take) {
      long taken = 0;
      for (int i = 0; i < next.length && taken < limit; i++) {
        Run run = runs.get(i);
        long at = run.seek(next[i], high, low);
        for (; taken < limit && at < run.size() && run.compare(at, high, low) == 0; at++) {
          if (take.test(run.value(at))) {
            taken++;
          }
        }
        next[i] = at;
      }
      return taken;
    }
  }

  /** Empties the index, which may be filled again. */
  @Override
  public void close() {
    runs.forEach(Run::close);
    runs.clear();
  }
}
