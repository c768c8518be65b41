package io.tidewater.sink.index;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.MappedByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.util.CleanerUtil;

/** Entries of three longs (high, low, value) in ascending order. Immutable. */
public final class Run implements AutoCloseable {
  static final int WIDTH = 3;

  private final Segment[] segments;
  private final List<MappedByteBuffer> mappings;
  private long size;

  Run(List<Segment> segments, List<MappedByteBuffer> mappings, long size) {
    this.segments = segments.toArray(Segment[]::new);
    this.mappings = mappings;
    this.size = size;
  }

  long size() {
    return size;
  }

  long bytes() {
    return Arrays.stream(segments).mapToLong(Segment::size).sum();
  }

  Segment segment(long entry) {
    return segments[(int) (entry >>> Segment.ENTRY_BITS)];
  }

  static int inSegment(long entry) {
    return (int) entry & (Segment.ENTRIES - 1);
  }

  long value(long entry) {
    return segment(entry).value(inSegment(entry));
  }

  int compare(long entry, long high, long low) {
    Segment segment = segment(entry);
    int order = Long.compare(segment.high(inSegment(entry)), high);
    return order != 0 ? order : Long.compare(segment.low(inSegment(entry)), low);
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
    Arrays.stream(segments).forEach(Segment::detach);
    unmap(mappings);
  }

  static void unmap(List<MappedByteBuffer> mappings) {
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
