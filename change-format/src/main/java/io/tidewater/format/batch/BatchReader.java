package io.tidewater.format.batch;

import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.tidewater.format.Batch;
import io.tidewater.format.Change;
import io.tidewater.format.Envelope;
import io.tidewater.format.Json;
import io.tidewater.format.Position;
import io.tidewater.format.TableShape;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the Kafka record values of one unit, in order, back into batches. Whatever is wrong with a
 * record comes out as {@link Unreadable}.
 */
public final class BatchReader {
  // An update holds two rows of 64 MiB at most, whose text may have tripled on its way to UTF-8.
  private static final int MAX_BATCH_BYTES = 1 << 30;

  // A larger size, or none, is found out by reading.
  private static final int TRUSTED_BYTES = 2 << 20;

  private interface Parsing<T> {
    T parse() throws IOException;
  }

  private final ByteArrayOutputStream pieces = new ByteArrayOutputStream();

  /** Checks a record's seal, and reads its header only. */
  public static Envelope envelope(byte[] record) {
    return guarded(() ->
        Json.read(
            requireNonNull(Container.read(record).text(BatchWriter.ENVELOPE_KEY)), Envelope.class));
  }

  /** The batch that this record holds or completes, or null if more pieces must follow. */
  public @Nullable Batch read(byte[] record) {
    return guarded(() -> take(record)).orElse(null);
  }

  private Optional<Batch> take(byte[] record) throws IOException {
    Container container = Container.read(record);
    String piece = container.text(BatchWriter.PIECE_KEY);
    ByteBuffer block = container.block();
    if (piece == null) {
      return Optional.of(batch(block));
    }
    pieces.writeBytes(new Input(record, block.arrayOffset(), block.remaining()).bytes());
    if (!piece.equals(BatchWriter.LAST_PIECE)) {
      return Optional.empty();
    }
    byte[] whole = pieces.toByteArray();
    pieces.reset();
    return Optional.of(batch(Container.read(whole).block()));
  }

  private static byte[] inflate(ByteBuffer block) throws IOException {
    long size = Zstd.getFrameContentSize(block.array(), block.arrayOffset(), block.remaining());
    if (size > 0 && size <= TRUSTED_BYTES) {
      try (ZstdDecompressCtx zstd = new ZstdDecompressCtx()) {
        return zstd.decompress(block.array(), block.arrayOffset(), block.remaining(), (int) size);
      }
    }
    try (InputStream zstd =
        new ZstdInputStreamNoFinalizer(
            new ByteArrayInputStream(block.array(), block.arrayOffset(), block.remaining()),
            RecyclingBufferPool.INSTANCE)) {
      return zstd.readNBytes(MAX_BATCH_BYTES);
    }
  }

  private static Batch batch(ByteBuffer block) throws IOException {
    byte[] bytes = inflate(block);
    Input in = new Input(bytes, 0, bytes.length);
    TableShape shape = Json.read(in.text(), TableShape.class);
    Position position = requireNonNull(Json.read(in.text(), Position.class));
    ChangeCodec codec = new ChangeCodec(shape);
    List<Change> changes = new ArrayList<>();
    for (int count; (count = in.length()) > 0; ) {
      for (int i = 0; i < count; i++) {
        changes.add(codec.read(in));
      }
    }
    if (in.remaining() > 0 || Arrays.stream(shape.identity()).anyMatch(index -> index < 0)) {
      throw Unreadable.damaged();
    }
    return new Batch(shape, position, changes);
  }

  private static <T> T guarded(Parsing<T> parsing) {
    try {
      return parsing.parse();
    } catch (Unreadable e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw Unreadable.damaged();
    }
  }
}
