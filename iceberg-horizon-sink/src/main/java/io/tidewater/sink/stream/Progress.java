package io.tidewater.sink.stream;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.tidewater.format.Mark;
import io.tidewater.format.Position;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a table has come. It is committed with the rows.
 *
 * @param offset the Kafka offset of the next record
 * @param commitId tells this commit from all others, whatever the catalog replied
 * @param offsets for a stock connector's topic, the next offset in each partition
 */
public record Progress(
    int version,
    String topic,
    long offset,
    String stream,
    Mark mark,
    Position position,
    String generation,
    Phase phase,
    String commitId,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Map<Integer, Long> offsets) {
  public static final int VERSION = 1;

  /** Its name in a snapshot's summary and among a table's properties. */
  public static final String KEY = "tidewater.progress";

  public Progress(
      int version,
      String topic,
      long offset,
      String stream,
      Mark mark,
      Position position,
      String generation,
      Phase phase,
      String commitId) {
    this(version, topic, offset, stream, mark, position, generation, phase, commitId, null);
  }

  public enum Phase {
    COPYING,
    LIVE,
    DROPPED;

    /** What people are shown. */
    public String label() {
      return this == LIVE ? "streaming" : name().toLowerCase(Locale.ROOT);
    }
  }
}
