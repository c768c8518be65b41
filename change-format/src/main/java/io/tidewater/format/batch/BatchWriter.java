package io.tidewater.format.batch;

import io.tidewater.format.Envelope;
import io.tidewater.format.Json;
import io.tidewater.format.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;

/** Makes Kafka record values of batches. */
public final class BatchWriter {
  /** Leaves room under Kafka's default limit of 1 MiB. */
  public static final int MAX_RECORD_BYTES = 960_000;

  static final String VERSION = "1";
  static final String VERSION_KEY = "tidewater.version";
  static final String ENVELOPE_KEY = "tidewater.envelope";
  static final String PIECE_KEY = "tidewater.piece";
  static final String LAST_PIECE = "last";

  private static final int ENVELOPE_ROOM = 16 << 10;
  private static final String PIECE = Schema.create(Schema.Type.BYTES).toString();

  /** Numbers the records of a batch. */
  public interface Envelopes {
    Envelope of(int index, boolean last);
  }

  private BatchWriter() {}

  /** One record, however large. */
  public static byte[] whole(ChangeBuffer changes, Position position, Envelope envelope) {
    return Container.write(
        changes.codec().schema(), true, metadata(envelope), changes.toBatch(position));
  }

  /** One record; or, for a batch too big for that, records that each carry a piece of it. */
  public static List<byte[]> write(ChangeBuffer changes, Position position, Envelopes envelopes) {
    byte[] whole = whole(changes, position, envelopes.of(0, true));
    if (whole.length <= MAX_RECORD_BYTES) {
      return List.of(whole);
    }
    List<byte[]> pieces = new ArrayList<>();
    for (int done = 0; done < whole.length; ) {
      int start = done;
      int length = Math.min(MAX_RECORD_BYTES - ENVELOPE_ROOM, whole.length - start);
      done += length;
      boolean last = done == whole.length;
      Map<String, String> metadata = metadata(envelopes.of(pieces.size(), last));
      metadata.put(PIECE_KEY, last ? LAST_PIECE : "more");
      Output piece = new Output();
      piece.writeBytes(whole, start, length);
      pieces.add(Container.write(PIECE, false, metadata, piece));
    }
    return List.copyOf(pieces);
  }

  private static Map<String, String> metadata(Envelope envelope) {
    return new HashMap<>(Map.of(VERSION_KEY, VERSION, ENVELOPE_KEY, Json.write(envelope)));
  }
}
