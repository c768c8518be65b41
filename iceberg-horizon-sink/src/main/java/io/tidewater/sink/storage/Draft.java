package io.tidewater.sink.storage;

import io.tidewater.format.TemporaryFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/** A file that is being written, in the heap while it is small and then on local disk. */
final class Draft extends PositionOutputStream {
  private static final int HEAP_BYTES = 256 << 10;

  private final Path directory;
  private final Consumer<Draft> whenWritten;
  private final ByteArrayOutputStream tail = new ByteArrayOutputStream();
  private @Nullable FileChannel file;
  private long length;
  private boolean ended;

  Draft(Path directory, Consumer<Draft> whenWritten) {
    this.directory = directory;
    this.whenWritten = whenWritten;
  }

  @Override
  public long getPos() {
    return length;
  }

  @Override
  public void write(int value) {
    tail.write(value);
    length++;
  }

  @Override
  public void write(byte[] bytes, int offset, int count) {
    if (tail.size() + count <= HEAP_BYTES) {
      tail.write(bytes, offset, count);
    } else {
      try {
        file = file == null ? TemporaryFiles.open(directory) : file;
        OutputStream out = Channels.newOutputStream(file);
        tail.writeTo(out);
        tail.reset();
        out.write(bytes, offset, count);
      } catch (IOException e) {
        discard();
        throw TemporaryFiles.failure(directory, e);
      }
    }
    length += count;
  }

  @Override
  public void close() {
    if (!ended) {
      ended = true;
      whenWritten.accept(this);
    }
  }

  /** All the bytes, if they are few. */
  Optional<byte[]> inHeap() {
    return file == null ? Optional.of(tail.toByteArray()) : Optional.empty();
  }

  void copyTo(OutputStream out) throws IOException {
    if (file != null) {
      InputStream in = Channels.newInputStream(file.position(0));
      byte[] buffer = new byte[HEAP_BYTES];
      for (int read; (read = in.read(buffer)) > 0; ) {
        out.write(buffer, 0, read);
      }
    }
    tail.writeTo(out);
  }

  void discard() {
    ended = true;
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw TemporaryFiles.failure(directory, e);
    }
  }
}
