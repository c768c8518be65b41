package io.tidewater.format.batch;

import io.tidewater.format.Change;
import io.tidewater.format.Json;
import io.tidewater.format.Position;
import java.util.List;
import java.util.zip.CRC32C;

/** Changes of one shape, held encoded until they make a batch. */
public final class ChangeBuffer {
  private static final int KEPT_BYTES = 16 << 10;

  private final ChangeCodec codec;
  private Output bytes = new Output();
  private int count;

  public ChangeBuffer(ChangeCodec codec) {
    this.codec = codec;
  }

  public static ChangeBuffer of(ChangeCodec codec, List<Change> changes) {
    ChangeBuffer buffer = new ChangeBuffer(codec);
    changes.forEach(buffer::add);
    return buffer;
  }

  public void add(Change change) {
    codec.write(change, bytes);
    count++;
  }

  /** Takes over the changes of another buffer of the same shape. */
  public void drain(ChangeBuffer other) {
    bytes.append(other.bytes);
    count += other.count;
    other.clear();
  }

  public int size() {
    return bytes.size();
  }

  /** The CRC-32C of the encoded changes. */
  public long checksum() {
    CRC32C crc = new CRC32C();
    crc.update(bytes.array(), 0, bytes.size());
    return crc.getValue();
  }

  public boolean isEmpty() {
    return count == 0;
  }

  public void clear() {
    bytes = bytes.size() > KEPT_BYTES ? new Output() : bytes;
    bytes.clear();
    count = 0;
  }

  ChangeCodec codec() {
    return codec;
  }

  Output toBatch(Position position) {
    Output out = new Output();
    out.writeBytes(codec.shapeJson());
    out.writeString(Json.write(position));
    out.reserve(bytes.size() + 32);
    if (count > 0) {
      out.writeInt(count);
      out.append(bytes);
    }
    out.writeInt(0);
    return out;
  }
}
