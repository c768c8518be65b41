package io.tidewater.sink.storage;

import java.io.IOException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** A file in storage, whose streams go on where they were after a failure. */
final class StoredFile implements InputFile {
  private static final String ACTION = "read a file";

  private final Access access;
  private final String location;
  private long length;

  /** The length is negative if it is not known. */
  StoredFile(Access access, String location, long length) {
    this.access = access;
    this.location = location;
    this.length = length;
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public long getLength() {
    if (length < 0) {
      length = access.run(ACTION, (lease, again) -> lease.io().newInputFile(location).getLength());
    }
    return length;
  }

  @Override
  public boolean exists() {
    return access.run(ACTION, (lease, again) -> lease.io().newInputFile(location).exists());
  }

  @Override
  public SeekableInputStream newStream() {
    return new Reading();
  }

  private final class Reading extends SeekableInputStream {
    private @Nullable SeekableInputStream stream;
    private @Nullable Lease opener;
    private long position;

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void seek(long next) {
      position = next;
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Each load makes one lease.
    public int read(byte[] bytes, int offset, int wanted) {
      // Storage refuses to open a stream at the end of a file.
      if (wanted == 0 || position >= getLength()) {
        return wanted == 0 ? 0 : -1;
      }
      int read =
          access.run(
              ACTION,
              (lease, again) -> {
                if (stream == null || lease != opener) {
                  close();
                  opener = lease;
                  stream = lease.io().newInputFile(location, length).newStream();
                }
                if (stream.getPos() != position) {
                  stream.seek(position);
                }
                return stream.read(bytes, offset, wanted);
              });
      position += Math.max(read, 0);
      return read;
    }

    @Override
    public void close() throws IOException {
      SeekableInputStream open = stream;
      stream = null;
      if (open != null) {
        open.close();
      }
    }
  }
}
