package io.tidewater.source.binlog;

import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** One event's bytes, header first. Any checksum is left in place, outside {@code length}. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Event(byte[] bytes, int length) {
  private static final int HEADER_BYTES = 19;
  private static final int LENGTH_AT = 9;
  private static final int IGNORABLE = 0x80;

  /** Returns null at the end of the stream. */
  static byte @Nullable [] read(InputStream in) throws IOException {
    byte[] header = new byte[HEADER_BYTES];
    int read = in.readNBytes(header, 0, HEADER_BYTES);
    if (read == 0) {
      return null;
    }
    ByteStreams.readFully(in, header, read, HEADER_BYTES - read);
    byte[] event = Arrays.copyOf(header, little(header).getInt(LENGTH_AT));
    ByteStreams.readFully(in, event, HEADER_BYTES, event.length - HEADER_BYTES);
    return event;
  }

  long seconds() {
    return Integer.toUnsignedLong(little(bytes).getInt(0));
  }

  int type() {
    return bytes[4] & 0xFF;
  }

  /** The low 32 bits of the offset after the event, or 0 for one that is in no file. */
  long end() {
    return Integer.toUnsignedLong(little(bytes).getInt(13));
  }

  int flags() {
    return little(bytes).getChar(17);
  }

  boolean isIgnorable() {
    return (flags() & IGNORABLE) != 0;
  }

  ByteBuffer body() {
    return little(bytes).position(HEADER_BYTES).limit(length);
  }

  boolean matchesChecksum() {
    CRC32 checksum = new CRC32();
    checksum.update(bytes, 0, length);
    return (int) checksum.getValue() == little(bytes).getInt(length);
  }

  private static ByteBuffer little(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
