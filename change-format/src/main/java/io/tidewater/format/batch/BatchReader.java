package io.tidewater.format.batch;

import static com.google.common.base.Preconditions.checkArgument;

import io.tidewater.format.Batch;
import io.tidewater.format.Change;
import io.tidewater.format.Envelope;
import io.tidewater.format.Json;
import io.tidewater.format.Position;
import io.tidewater.format.TableShape;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** Reads the Kafka record values of one unit, in order, back into batches. */
public final class BatchReader {
  private final ByteArrayOutputStream pieces = new ByteArrayOutputStream();

  /**
   * Reads a record's header only.
   *
   * @throws IllegalArgumentException if it is not in a version of this format that can be read
   */
  public static Envelope envelope(byte[] record) {
    try (DataFileStream<Batch> container = Container.open(record, BatchReader::readBatch)) {
      String version = container.getMetaString(BatchWriter.VERSION_KEY);
      checkArgument(version != null, "it was not written by the Tidewater source");
      checkArgument(
          version.equals(BatchWriter.VERSION), "its format version %s needs a newer sink", version);
      return Json.read(container.getMetaString(BatchWriter.ENVELOPE_KEY), Envelope.class);
    } catch (IOException | AvroRuntimeException e) {
      throw new IllegalArgumentException("it is not a Tidewater batch", e);
    }
  }

  /** The batch that this record holds or completes, or null if more pieces must follow. */
  public @Nullable Batch read(byte[] record) {
    try {
      String piece;
      try (DataFileStream<Batch> container = Container.open(record, BatchReader::readBatch)) {
        piece = container.getMetaString(BatchWriter.PIECE_KEY);
        if (piece == null) {
          return container.next();
        }
      }
      try (DataFileStream<byte[]> container = Container.open(record, BatchReader::readBytes)) {
        pieces.writeBytes(container.next());
      }
      if (!piece.equals(BatchWriter.LAST_PIECE)) {
        return null;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    byte[] whole = pieces.toByteArray();
    pieces.reset();
    return read(whole);
  }

  private static byte[] readBytes(Decoder in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFixed(bytes);
    return bytes;
  }

  private static Batch readBatch(Decoder in) throws IOException {
    TableShape shape = Json.read(in.readString(), TableShape.class);
    Position position = Json.read(in.readString(), Position.class);
    ChangeCodec codec = new ChangeCodec(shape);
    List<Change> changes = new ArrayList<>();
    for (long count = in.readArrayStart(); count > 0; count = in.arrayNext()) {
      for (long i = 0; i < count; i++) {
        changes.add(codec.read(in));
      }
    }
    return new Batch(shape, position, changes);
  }
}
