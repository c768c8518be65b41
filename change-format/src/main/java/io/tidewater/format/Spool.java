package io.tidewater.format;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A list of byte arrays that moves to a temporary file once it outgrows a small buffer. */
public final class Spool implements AutoCloseable {
  private static final int HEAP_BYTES = 64 << 10;

  private final Path directory;
  private final List<byte[]> tail = new ArrayList<>();
  private long tailBytes;
  private @Nullable FileChannel file;

  public Spool(Path directory) {
    this.directory = directory;
  }

  public void add(byte[] item) {
    tail.add(item);
    tailBytes += item.length;
    if (tailBytes > HEAP_BYTES) {
      spill();
    }
  }

  public void forEach(Consumer<byte[]> action) {
    if (file != null) {
      try {
        long size = file.size();
        var in =
            new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
        for (long read = 0; read < size; ) {
          byte[] item = new byte[in.readInt()];
          in.readFully(item);
          read += (long) Integer.BYTES + item.length;
          action.accept(item);
        }
      } catch (IOException e) {
        throw TemporaryFiles.failure(directory, e);
      }
    }
    tail.forEach(action);
  }

  private void spill() {
    try {
      if (file == null) {
        file = TemporaryFiles.open(directory);
      }
      var out =
          new DataOutputStream(
              new BufferedOutputStream(Channels.newOutputStream(file.position(file.size()))));
      for (byte[] item : tail) {
        out.writeInt(item.length);
        out.write(item);
      }
      out.flush();
    } catch (IOException e) {
      throw TemporaryFiles.failure(directory, e);
    }
    tail.clear();
    tailBytes = 0;
  }

  /** Empties the spool, which may be filled again. */
  @Override
  public void close() {
    tail.clear();
    tailBytes = 0;
    FileChannel open = file;
    file = null;
    if (open != null) {
      try {
        open.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
