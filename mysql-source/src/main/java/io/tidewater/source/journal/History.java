package io.tidewater.source.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.tidewater.format.Json;
import io.tidewater.format.Position;
import io.tidewater.format.TableName;
import io.tidewater.source.binlog.Landmark;
import io.tidewater.source.schema.Lineage;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The entries of the journal. Offsets are stored late and only now and then, so whatever a later
 * run must know of a record is written here before the record is released.
 */
public final class History {
  private static final String RUN = "run";
  private static final String SENT = "sent";
  private static final String LANDMARK = "landmark";
  private static final String TABLE = "table ";
  private static final String LINEAGE = "lineage ";

  /** A table's topic, and the last generation that may have been started in it. */
  public record Published(TableName table, String topic, String generation) {}

  private record Sent(String stream, Position position) {}

  private record Passed(String stream, Landmark landmark) {}

  private final Journal journal;
  private final Map<String, String> entries;
  private final Map<String, String> unwritten = new LinkedHashMap<>();
  private volatile @Nullable Landmark newest;

  /** Claims the journal. */
  public History(Journal journal) {
    this.journal = journal;
    this.entries = new HashMap<>(journal.claim());
  }

  /** The checkpoint that the last run started from, under that run's epoch. */
  public synchronized Optional<Checkpoint> lastRun() {
    return Optional.ofNullable(entries.get(RUN)).map(Checkpoint::unpack);
  }

  public void run(Checkpoint start) {
    put(RUN, start.pack());
  }

  /** All transactions that a sink may have of this stream. */
  public synchronized Position sent(String stream) {
    return read(SENT, Sent.class)
        .filter(sent -> sent.stream.equals(stream))
        .map(Sent::position)
        .orElseGet(Position::new);
  }

  /** A commit that is no older than those that a sink may have of this stream. */
  public synchronized Optional<Landmark> landmark(String stream) {
    return read(LANDMARK, Passed.class)
        .filter(passed -> passed.stream.equals(stream))
        .map(Passed::landmark);
  }

  /** Takes each commit of the binlog, before its records. */
  public void pass(Landmark landmark) {
    newest = landmark;
  }

  public synchronized Optional<Published> published(TableName table) {
    return read(TABLE + Json.write(table), Published.class);
  }

  public synchronized List<Published> published() {
    return entries.entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(TABLE))
        .map(entry -> Json.read(entry.getValue(), Published.class))
        .toList();
  }

  public void publish(Published published) {
    put(TABLE + Json.write(published.table()), Json.write(published));
  }

  public synchronized Optional<Lineage> lineage(String key) {
    return read(LINEAGE + key, Lineage.class);
  }

  /** Returns a key that depends on the content alone. */
  public synchronized String store(Lineage lineage) {
    String json = Json.write(lineage);
    String key = Hashing.sha256().hashString(json, UTF_8).toString().substring(0, 24);
    if (!entries.containsKey(LINEAGE + key)) {
      put(LINEAGE + key, json);
    }
    return key;
  }

  /** Makes all entries durable, and throws if a newer run has taken over. Not for two threads. */
  public void flush(String stream, Position sent) {
    Map<String, String> batch;
    synchronized (this) {
      put(SENT, Json.write(new Sent(stream, sent)));
      Landmark passed = newest;
      // A run that streams again what an earlier one sent must not take the landmark back.
      if (passed != null && landmark(stream).filter(known -> known.covers(passed)).isEmpty()) {
        put(LANDMARK, Json.write(new Passed(stream, passed)));
      }
      batch = new LinkedHashMap<>(unwritten);
      unwritten.clear();
    }
    journal.write(batch);
  }

  private synchronized void put(String key, String value) {
    entries.put(key, value);
    unwritten.put(key, value);
  }

  private <T> Optional<T> read(String key, Class<T> type) {
    return Optional.ofNullable(entries.get(key)).map(json -> Json.read(json, type));
  }
}
