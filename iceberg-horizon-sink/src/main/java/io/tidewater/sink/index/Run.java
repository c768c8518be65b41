package io.tidewater.sink.index;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.LongBuffer;
import java.nio.MappedByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.util.CleanerUtil;

/** Entries of three longs (high, low, value) in ascending order. Immutable. */
public final class Run implements AutoCloseable {
  static final int WIDTH = 3;
  static final int SEGMENT_BITS = 24;
  private static final int SEGMENT_MASK = (1 << SEGMENT_BITS) - 1;

  private final LongBuffer[] segments;
  private final List<MappedByteBuffer> mappings;
  private long size;

  Run(LongBuffer[] segments, List<MappedByteBuffer> mappings, long size) {
    this.segments = segments;
    this.mappings = mappings;
    this.size = size;
  }

  long size() {
    return size;
  }

  long get(long entry, int part) {
    return segments[(int) (entry >>> SEGMENT_BITS)].get(
        ((int) entry & SEGMENT_MASK) * WIDTH + part);
  }

  int compare(long entry, long high, long low) {
    int order = Long.compare(get(entry, 0), high);
    return order != 0 ? order : Long.compare(get(entry, 1), low);
  }

  /** The first entry from {@code from} on that is not below a key. Near keys are found fastest. */
  long seek(long from, long high, long low) {
    long first = from;
    long limit = from;
    for (long step = 1; limit < size && compare(limit, high, low) < 0; step *= 2) {
      first = limit + 1;
      limit += step;
    }
    limit = Math.min(limit, size);
    while (first < limit) {
      long middle = (first + limit) >>> 1;
      if (compare(middle, high, low) < 0) {
        first = middle + 1;
      } else {
        limit = middle;
      }
    }
    return first;
  }

  /** Unmaps at once: waiting for the collector would hold disk space and use up mappings. */
  @Override
  public void close() {
    if (size == 0) {
      return;
    }
    size = 0;
    Arrays.fill(segments, LongBuffer.allocate(0));
    if (CleanerUtil.UNMAP_SUPPORTED) {
      try {
        for (MappedByteBuffer mapping : mappings) {
          CleanerUtil.getCleaner().freeBuffer(mapping);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
