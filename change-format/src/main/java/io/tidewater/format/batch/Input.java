package io.tidewater.format.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Avro's binary encoding, read from an array. Avro's decoder would allocate whatever length the
 * bytes claim; here no length may exceed what is left.
 */
final class Input {
  private final byte[] bytes;
  private final int end;
  private final BinaryDecoder decoder;

  Input(byte[] bytes, int offset, int length) {
    this.bytes = bytes;
    this.end = offset + length;
    this.decoder = DecoderFactory.get().binaryDecoder(bytes, offset, length, null);
  }

  /** For values of a fixed size. */
  BinaryDecoder values() {
    return decoder;
  }

  int position() throws IOException {
    return end - remaining();
  }

  int remaining() throws IOException {
    return decoder.inputStream().available();
  }

  /** A number of bytes, or of items that each take a byte or more. */
  int length() throws IOException {
    int length = decoder.readInt();
    if (length < 0 || length > remaining()) {
      throw Unreadable.damaged();
    }
    return length;
  }

  byte[] bytes() throws IOException {
    byte[] read = new byte[length()];
    decoder.readFixed(read);
    return read;
  }

  /** The next length and its bytes, without a copy. */
  ByteBuffer slice() throws IOException {
    int length = length();
    ByteBuffer slice = ByteBuffer.wrap(bytes, position(), length).slice();
    decoder.skipFixed(length);
    return slice;
  }

  String text() throws IOException {
    return new String(bytes(), UTF_8);
  }
}
