package io.tidewater.format.batch;

import io.tidewater.format.Change;
import io.tidewater.format.Json;
import io.tidewater.format.Position;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Changes of one shape, held encoded until they make a batch. */
public final class ChangeBuffer {
  private static final int KEPT_BYTES = 16 << 10;

  private final ChangeCodec codec;
  private ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(bytes, null);
  private int count;

  public ChangeBuffer(ChangeCodec codec) {
    this.codec = codec;
  }

  public void add(Change change) {
    try {
      codec.write(change, encoder);
      encoder.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    count++;
  }

  /** Takes over the changes of another buffer of the same shape. */
  public void drain(ChangeBuffer other) {
    try {
      other.bytes.writeTo(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    count += other.count;
    other.clear();
  }

  public int size() {
    return bytes.size();
  }

  public boolean isEmpty() {
    return count == 0;
  }

  public void clear() {
    if (bytes.size() > KEPT_BYTES) {
      bytes = new ByteArrayOutputStream();
      encoder = EncoderFactory.get().binaryEncoder(bytes, encoder);
    }
    bytes.reset();
    count = 0;
  }

  ChangeCodec codec() {
    return codec;
  }

  void writeBatch(Position position, Encoder out) throws IOException {
    out.writeString(Json.write(codec.shape()));
    out.writeString(Json.write(position));
    out.writeArrayStart();
    out.setItemCount(count);
    out.writeFixed(bytes.toByteArray());
    out.writeArrayEnd();
  }
}
