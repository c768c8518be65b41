package io.tidewater.sink.index;

import static java.util.Objects.requireNonNull;

import io.tidewater.format.TemporaryFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Byte strings in a scratch file, each read again by its offset. For one thread at a time. */
public final class Shelf implements AutoCloseable {
  private static final int BUFFER_BYTES = 256 << 10;
  // No item crosses from one mapping into the next.
  private static final int MAPPING_BYTES = 1 << 30;

  private final Path directory;
  private final List<MappedByteBuffer> mappings = new ArrayList<>();
  private ByteBuffer tail = ByteBuffer.allocate(1024);
  private @Nullable FileChannel file;
  private long written;

  public Shelf(Path directory) {
    this.directory = directory;
  }

  /** Returns the item's offset, which is higher than all before it. */
  public long add(ByteBuffer item) {
    int size = Integer.BYTES + item.remaining();
    long offset = written + tail.position();
    if (offset % MAPPING_BYTES + size > MAPPING_BYTES) {
      spill();
      offset += MAPPING_BYTES - offset % MAPPING_BYTES;
      written = offset;
    } else if (tail.position() + size > BUFFER_BYTES) {
      spill();
    }
    if (tail.remaining() < size) {
      tail =
          ByteBuffer.allocate(
                  Math.max(tail.position() + size, Math.min(BUFFER_BYTES, 4 * tail.capacity())))
              .put(tail.flip());
    }
    tail.putInt(item.remaining()).put(item);
    return offset;
  }

  public byte[] get(long offset) {
    ByteBuffer holder = offset >= written ? tail : mapping((int) (offset / MAPPING_BYTES));
    int at = (int) (offset >= written ? offset - written : offset % MAPPING_BYTES);
    byte[] item = new byte[holder.getInt(at)];
    holder.get(at + Integer.BYTES, item);
    return item;
  }

  public long heapBytes() {
    return tail.capacity();
  }

  private ByteBuffer mapping(int number) {
    try {
      while (mappings.size() <= number) {
        FileChannel open = requireNonNull(file);
        long start = (long) mappings.size() * MAPPING_BYTES;
        mappings.add(
            open.map(
                FileChannel.MapMode.READ_ONLY,
                start,
                Math.min(MAPPING_BYTES, open.size() - start)));
      }
    } catch (IOException e) {
      throw TemporaryFiles.failure(directory, e);
    }
    return mappings.get(number);
  }

  private void spill() {
    unmap();
    try {
      FileChannel open = file == null ? TemporaryFiles.open(directory) : file;
      file = open;
      for (tail.flip(); tail.hasRemaining(); ) {
        written += open.write(tail, written);
      }
    } catch (IOException e) {
      throw TemporaryFiles.failure(directory, e);
    }
    tail = tail.capacity() > BUFFER_BYTES ? ByteBuffer.allocate(BUFFER_BYTES) : tail.clear();
  }

  private void unmap() {
    Run.unmap(mappings);
    mappings.clear();
  }

  @Override
  public void close() {
    unmap();
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw TemporaryFiles.failure(directory, e);
    }
  }
}
