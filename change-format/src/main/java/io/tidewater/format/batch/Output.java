package io.tidewater.format.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.avro.io.BinaryData;

/**
 * Avro's binary encoding, written to an array that grows. Avro's encoder and file writer would copy
 * each byte five times on its way to the compressor, which was a seventh of a copy's CPU.
 */
final class Output {
  private static final int LONGEST_NUMBER = 10;

  private byte[] bytes = new byte[64];
  private int size;

  void writeBoolean(boolean value) {
    reserve(1);
    bytes[size++] = (byte) (value ? 1 : 0);
  }

  /** A branch of a union, or another number below 64. */
  void writeIndex(int index) {
    reserve(1);
    bytes[size++] = (byte) (index << 1);
  }

  void writeInt(int value) {
    reserve(LONGEST_NUMBER);
    size += BinaryData.encodeInt(value, bytes, size);
  }

  void writeLong(long value) {
    reserve(LONGEST_NUMBER);
    size += BinaryData.encodeLong(value, bytes, size);
  }

  void writeFloat(float value) {
    reserve(Float.BYTES);
    size += BinaryData.encodeFloat(value, bytes, size);
  }

  void writeDouble(double value) {
    reserve(Double.BYTES);
    size += BinaryData.encodeDouble(value, bytes, size);
  }

  void writeString(String text) {
    writeBytes(text.getBytes(UTF_8));
  }

  void writeBytes(byte[] value) {
    writeBytes(value, 0, value.length);
  }

  void writeBytes(byte[] value, int offset, int length) {
    writeInt(length);
    writeFixed(value, offset, length);
  }

  void writeBytes(ByteBuffer value) {
    int length = value.remaining();
    writeInt(length);
    reserve(length);
    value.get(value.position(), bytes, size, length);
    size += length;
  }

  void writeFixed(byte[] value, int offset, int length) {
    reserve(length);
    System.arraycopy(value, offset, bytes, size, length);
    size += length;
  }

  void append(Output other) {
    writeFixed(other.bytes, 0, other.size);
  }

  int size() {
    return size;
  }

  /** The array itself, of which {@link #size} bytes are written. */
  byte[] array() {
    return bytes;
  }

  void clear() {
    size = 0;
  }

  void reserve(int more) {
    if (more > bytes.length - size) {
      bytes =
          Arrays.copyOf(
              bytes,
              Math.max(Math.addExact(size, more), size < 1 << 20 ? 4 * size : size + size / 2));
    }
  }
}
