package io.tidewater.sink.index;

import io.tidewater.format.TemporaryFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a run from entries in order. A large run goes to a file that has no name once mapped. */
public final class RunWriter implements AutoCloseable {
  private static final int ENTRY_BYTES = Run.WIDTH * Long.BYTES;
  private static final int HEAP_ENTRIES = 2048;

  private final Path directory;
  private final ByteBuffer buffer =
      ByteBuffer.allocate(HEAP_ENTRIES * ENTRY_BYTES).order(ByteOrder.nativeOrder());
  private @Nullable FileChannel file;
  private long size;

  public RunWriter(Path directory) {
    this.directory = directory;
  }

  public void add(long high, long low, long value) {
    if (!buffer.hasRemaining()) {
      spill();
    }
    buffer.putLong(high).putLong(low).putLong(value);
    size++;
  }

  public Run finish() {
    if (file == null) {
      long[] entries = new long[(int) size * Run.WIDTH];
      buffer.flip().asLongBuffer().get(entries);
      return new Run(new LongBuffer[] {LongBuffer.wrap(entries)}, List.of(), size);
    }
    spill();
    List<MappedByteBuffer> mappings = new ArrayList<>();
    try {
      for (long first = 0; first < size; first += 1 << Run.SEGMENT_BITS) {
        long entries = Math.min(1 << Run.SEGMENT_BITS, size - first);
        mappings.add(
            file.map(FileChannel.MapMode.READ_ONLY, first * ENTRY_BYTES, entries * ENTRY_BYTES));
      }
    } catch (IOException e) {
      throw TemporaryFiles.failure(directory, e);
    }
    return new Run(
        mappings.stream()
            .map(mapping -> mapping.order(ByteOrder.nativeOrder()).asLongBuffer())
            .toArray(LongBuffer[]::new),
        mappings,
        size);
  }

  private void spill() {
    try {
      if (file == null) {
        file = TemporaryFiles.open(directory);
      }
      for (buffer.flip(); buffer.hasRemaining(); ) {
        file.write(buffer);
      }
      buffer.clear();
    } catch (IOException e) {
      throw TemporaryFiles.failure(directory, e);
    }
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw TemporaryFiles.failure(directory, e);
    }
  }
}
