package io.tidewater.source.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.github.luben.zstd.Zstd;
import io.tidewater.format.Json;
import io.tidewater.format.Mark;
import io.tidewater.format.Position;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.source.binlog.Coordinates;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The source's state between two transactions, when all that came before is on its way to Kafka.
 * Connect stores it as the offset once those records are acknowledged.
 *
 * @param server empty if no binlog is read
 * @param prepared by XA id, the tables of transactions that await their verdict
 * @param recopies the entries of {@code recopy.tables} that have been acted on
 */
public record Checkpoint(
    String stream,
    long epoch,
    String server,
    long coordinate,
    boolean byGtid,
    Position position,
    List<Table> tables,
    Map<String, Set<TableName>> prepared,
    List<String> recopies) {
  private static final String VERSION_KEY = "version";
  private static final String STATE_KEY = "state";
  private static final long VERSION = 1;

  /**
   * A captured table. It has a generation that can go on, or else it needs a copy.
   *
   * @param last its last record
   * @param requested an operator asked for a copy that has not ended yet
   * @param polled null unless the table is polled and has had a run
   */
  public record Table(
      TableName name,
      Mark last,
      @Nullable Streaming streaming,
      String reason,
      boolean requested,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Polled polled) {
    public Table(
        TableName name,
        Mark last,
        @Nullable Streaming streaming,
        String reason,
        boolean requested) {
      this(name, last, streaming, reason, requested, null);
    }
  }

  /**
   * A polled table after its last run.
   *
   * @param definition changes with its columns and its settings
   * @param wholeMillis when the last run began that read all rows
   */
  public record Polled(
      String generation,
      String definition,
      long runMillis,
      long rows,
      long wholeMillis,
      Cursor cursor) {}

  /**
   * Where the next run starts.
   *
   * @param from the least value to read, or empty for all
   * @param highs of a rising id: by the time of some recent runs, the highest that they saw
   * @param settled no id below {@code from} can still be committed within the lookback
   */
  public record Cursor(String from, NavigableMap<Long, String> highs, boolean settled) {}

  /**
   * A generation.
   *
   * @param lineage the key of the table's definition in the journal
   * @param cursor null if the copy has ended; else the key after which it resumes, if any
   * @param oddDates some row may have an invalid date that a rebuild of the table would change
   */
  public record Streaming(
      String generation,
      String lineage,
      String mapping,
      @Nullable List<String> cursor,
      boolean oddDates) {}

  /** A Connect offset. Only its state is read back; the rest is for people. */
  public Map<String, Object> toOffset() {
    return Map.of(
        VERSION_KEY,
        VERSION,
        "file",
        Coordinates.file(coordinate),
        "pos",
        Coordinates.offset(coordinate),
        STATE_KEY,
        pack());
  }

  public static Checkpoint fromOffset(Map<String, ?> offset) {
    if (!(offset.get(VERSION_KEY) instanceof Number version && version.longValue() == VERSION)) {
      throw new ReplicationException(
          "from the stored offset",
          "it is not of this version of Tidewater",
          "Upgrade the source, or stop it and reset its offsets");
    }
    return unpack(String.valueOf(offset.get(STATE_KEY)));
  }

  String pack() {
    return Base64.getEncoder().encodeToString(Zstd.compress(Json.write(this).getBytes(UTF_8)));
  }

  static Checkpoint unpack(String packed) {
    return Json.read(
        new String(Zstd.decompress(Base64.getDecoder().decode(packed)), UTF_8), Checkpoint.class);
  }
}
