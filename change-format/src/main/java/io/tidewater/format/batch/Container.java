package io.tidewater.format.batch;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.apache.avro.file.DataFileConstants;
import org.jspecify.annotations.Nullable;

/**
 * An Avro object container with one datum. Its sync marker, which Avro leaves to the writer, is a
 * seal: a tag and the CRC-32C of all else. Version 1 also allows a random marker, which proves
 * less.
 *
 * @param block the datum, still compressed
 */
record Container(Map<String, ByteBuffer> metadata, ByteBuffer block) {
  private static final byte[] TAG = "tidewater:32".getBytes(US_ASCII);
  private static final int MARKER_BYTES = DataFileConstants.SYNC_SIZE;
  private static final int MAX_METADATA = 64;

  static byte[] write(
      String schema, boolean compressed, Map<String, String> metadata, Output datum) {
    Map<String, String> header = new TreeMap<>(metadata);
    header.put(DataFileConstants.SCHEMA, schema);
    header.put(
        DataFileConstants.CODEC,
        compressed ? DataFileConstants.ZSTANDARD_CODEC : DataFileConstants.NULL_CODEC);
    byte[] seal = Arrays.copyOf(TAG, MARKER_BYTES);
    Output out = new Output();
    out.writeFixed(DataFileConstants.MAGIC, 0, DataFileConstants.MAGIC.length);
    out.writeInt(header.size());
    header.forEach((key, value) -> {
      out.writeString(key);
      out.writeString(value);
    });
    out.writeInt(0);
    int marker = out.size();
    out.writeFixed(seal, 0, MARKER_BYTES);
    out.writeInt(1);
    if (compressed) {
      byte[] block = new byte[Math.toIntExact(Zstd.compressBound(datum.size()))];
      try (ZstdCompressCtx zstd = new ZstdCompressCtx().setLevel(1).setChecksum(true)) {
        out.writeBytes(
            block,
            0,
            zstd.compressByteArray(block, 0, block.length, datum.array(), 0, datum.size()));
      }
    } else {
      out.writeBytes(datum.array(), 0, datum.size());
    }
    byte[] bytes = Arrays.copyOf(out.array(), out.size() + MARKER_BYTES);
    System.arraycopy(seal, 0, bytes, out.size(), MARKER_BYTES);
    int checksum = checksum(bytes, marker);
    ByteBuffer.wrap(bytes)
        .putInt(marker + TAG.length, checksum)
        .putInt(bytes.length - Integer.BYTES, checksum);
    return bytes;
  }

  /** Avro's own reader would parse the schema of every record, and trust every length. */
  static Container read(byte[] bytes) throws IOException {
    int magic = DataFileConstants.MAGIC.length;
    if (bytes.length < magic
        || !Arrays.equals(bytes, 0, magic, DataFileConstants.MAGIC, 0, magic)) {
      throw Unreadable.foreign();
    }
    Input in = new Input(bytes, magic, bytes.length - magic);
    Map<String, ByteBuffer> metadata = new HashMap<>();
    for (int count; (count = in.length()) > 0; ) {
      require(metadata.size() + count <= MAX_METADATA);
      for (int i = 0; i < count; i++) {
        metadata.put(in.text(), in.slice());
      }
    }
    int marker = in.position();
    in.values().skipFixed(MARKER_BYTES);
    // Before the version, which may be what is damaged.
    require(
        !Arrays.equals(bytes, marker, marker + TAG.length, TAG, 0, TAG.length)
            || (in.remaining() >= MARKER_BYTES
                && ByteBuffer.wrap(bytes).getInt(marker + TAG.length) == checksum(bytes, marker)));
    requireVersion(text(metadata.get(BatchWriter.VERSION_KEY)));
    require(in.length() == 1);
    ByteBuffer block = in.slice();
    require(
        Arrays.equals(bytes, marker, marker + MARKER_BYTES, bytes, in.position(), bytes.length));
    return new Container(metadata, block);
  }

  @Nullable String text(String key) {
    return text(metadata.get(key));
  }

  private static @Nullable String text(@Nullable ByteBuffer value) {
    return value == null ? null : UTF_8.decode(value.duplicate()).toString();
  }

  private static void requireVersion(@Nullable String version) {
    if (version == null) {
      throw Unreadable.foreign();
    }
    if (!version.equals(BatchWriter.VERSION)) {
      throw version.matches("[1-9][0-9]{0,3}")
          ? Unreadable.newer(Integer.parseInt(version))
          : Unreadable.damaged();
    }
  }

  private static int checksum(byte[] bytes, int marker) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, marker);
    crc.update(bytes, marker + MARKER_BYTES, bytes.length - marker - 2 * MARKER_BYTES);
    return (int) crc.getValue();
  }

  private static void require(boolean sound) {
    if (!sound) {
      throw Unreadable.damaged();
    }
  }
}
