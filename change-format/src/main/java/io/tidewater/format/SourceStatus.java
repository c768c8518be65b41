package io.tidewater.format;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the source says of itself on its heartbeat topic. Kafka has acknowledged every table's
 * records up to the position before a status is sent.
 *
 * @param behindMillis how far the position is behind MySQL; 0 when idle at the end of the binlog
 * @param tables every captured table, as of the position
 */
public record SourceStatus(
    long sentMillis, Position position, long behindMillis, List<Table> tables) {
  /** Stands for an estimate or a time that is not known. */
  public static final long UNKNOWN = -1;

  /**
   * A captured table.
   *
   * @param topic empty before it has one
   * @param reason the cause of the present or last copy, or of a sync's failure
   * @param sync null unless the table is polled
   */
  public record Table(
      TableName name,
      String topic,
      State state,
      String reason,
      long copiedRows,
      long estimatedRows,
      long secondsLeft,
      @Nullable Sync sync) {
    public Table(
        TableName name,
        String topic,
        State state,
        String reason,
        long copiedRows,
        long estimatedRows,
        long secondsLeft) {
      this(name, topic, state, reason, copiedRows, estimatedRows, secondsLeft, null);
    }
  }

  /**
   * The runs of a polled table.
   *
   * @param lastRunMillis when the last run that succeeded began
   * @param rows how many that one read
   */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Sync(long lastRunMillis, long rows, long nextRunMillis) {}

  /**
   * Only a table that is streaming equals MySQL's at the position, or if it is polled as of its
   * last run, with its records so far.
   */
  public enum State {
    /** For a copy to start, or for a check of its definition. */
    WAITING,
    COPYING,
    STREAMING,
    /** Rows changed without row events, and the copy that mends that has not started. */
    REPAIR_PENDING,
    DROPPED,
    /** The last run of a polled table. */
    FAILED
  }

  public SourceStatus {
    tables = List.copyOf(tables);
  }

  public byte[] toBytes() {
    return StatusCodec.write(this);
  }

  /** Empty for a record's value that is empty, foreign or of a later version. */
  public static Optional<SourceStatus> fromBytes(byte[] value) {
    return StatusCodec.read(value);
  }
}
