package io.tidewater.sink.index;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Up to {@link #ENTRIES} entries of a run. Each field is stored as its distance from the segment's
 * least, in as few bytes as the greatest needs. Sorted keys lie close together, and so do files.
 */
final class Segment {
  static final int ENTRY_BITS = 14;
  static final int ENTRIES = 1 << ENTRY_BITS;
  // High, low, and the two halves of the value.
  private static final int FIELDS = 4;

  private final long[] least = new long[FIELDS];
  private final long[] masks = new long[FIELDS];
  private final int[] starts = new int[FIELDS];
  private final int count;
  private final int stride;
  private ByteBuffer bytes;

  /** Packs entries of three longs each. */
  Segment(long[] entries, int count) {
    this.count = count;
    int width = 0;
    for (int field = 0; field < FIELDS; field++) {
      long min = Long.MAX_VALUE;
      long max = Long.MIN_VALUE;
      for (int i = 0; i < count; i++) {
        min = Math.min(min, field(entries, i, field));
        max = Math.max(max, field(entries, i, field));
      }
      int spare = Long.numberOfLeadingZeros(max - min) / Byte.SIZE;
      least[field] = min;
      masks[field] = spare == Long.BYTES ? 0 : -1L >>> (spare * Byte.SIZE);
      starts[field] = width;
      width += Long.BYTES - spare;
    }
    this.stride = width;
    // Each field is written and read as a whole long, so the last needs room after it.
    this.bytes = ByteBuffer.allocate(size()).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < count; i++) {
      for (int field = 0; field < FIELDS; field++) {
        bytes.putLong(i * stride + starts[field], field(entries, i, field) - least[field]);
      }
    }
  }

  int size() {
    return count * stride + Long.BYTES;
  }

  /** Gives the bytes up, to be written somewhere and then {@link #attach}ed. */
  ByteBuffer detach() {
    ByteBuffer detached = bytes;
    bytes = ByteBuffer.allocate(0);
    return detached;
  }

  void attach(ByteBuffer stored) {
    bytes = stored.order(ByteOrder.LITTLE_ENDIAN);
  }

  long high(int entry) {
    return get(entry, 0);
  }

  long low(int entry) {
    return get(entry, 1);
  }

  long value(int entry) {
    return get(entry, 2) << Integer.SIZE | get(entry, 3);
  }

  private long get(int entry, int field) {
    return least[field] + (bytes.getLong(entry * stride + starts[field]) & masks[field]);
  }

  private static long field(long[] entries, int entry, int field) {
    long part = entries[entry * Run.WIDTH + Math.min(field, 2)];
    return field < 2 ? part : field == 2 ? part >> Integer.SIZE : part & 0xFFFFFFFFL;
  }
}
