package io.tidewater.sink.commit;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.tidewater.format.Json;
import io.tidewater.format.Mark;
import io.tidewater.format.Position;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.sink.stream.Progress;
import java.util.Objects;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Where a table keeps its progress: in the snapshot's summary, and in a property. */
public final class StoredProgress {

  // Of no topic, so that a writer takes the rows for someone else's and asks for a copy.
  private static final String UNKNOWN =
      Json.write(
          new Progress(
              Progress.VERSION, "", 0, "", Mark.NONE, new Position(), "", Progress.Phase.LIVE, ""));

  private StoredProgress() {}

  public static @Nullable Progress read(TableName table, TableMetadata metadata) {
    return parse(table, find(metadata));
  }

  /** That of the nearest ancestor which has any. Later commits may have lost theirs. */
  static @Nullable Progress readEarlier(TableName table, TableMetadata metadata) {
    Snapshot current = metadata.currentSnapshot();
    return current == null
        ? null
        : parse(
            table,
            Streams.stream(SnapshotUtil.ancestorsOf(current.snapshotId(), metadata::snapshot))
                .map(StoredProgress::summary)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null));
  }

  /** The time of the newest snapshot that has progress. */
  public static @Nullable Long committedMillis(TableMetadata metadata) {
    return metadata.snapshots().stream()
        .filter(snapshot -> summary(snapshot) != null)
        .map(Snapshot::timestampMillis)
        .max(Long::compare)
        .orElse(null);
  }

  private static @Nullable Progress parse(TableName table, @Nullable String json) {
    if (json == null) {
      return null;
    }
    if (Json.read(json, JsonNode.class).path("version").asInt() != Progress.VERSION) {
      throw new ReplicationException(
          table, "its progress was stored by a newer Tidewater", "Upgrade the sink");
    }
    return Json.read(json, Progress.class);
  }

  /**
   * The property outlives the snapshots that others add and expire, but does not follow a rollback.
   * So it counts unless the history proves that its own snapshot was undone.
   */
  private static @Nullable String find(TableMetadata metadata) {
    Snapshot current = metadata.currentSnapshot();
    String property = metadata.properties().get(Progress.KEY);
    if (current != null && summary(current) != null) {
      return summary(current);
    }
    if (current == null || property == null) {
      return property;
    }
    Snapshot own =
        Iterables.find(metadata.snapshots(), snapshot -> property.equals(summary(snapshot)), null);
    if (own == null) {
      return property;
    }
    boolean undone = false;
    for (Snapshot ancestor : SnapshotUtil.ancestorsOf(current.snapshotId(), metadata::snapshot)) {
      if (ancestor.snapshotId() == own.snapshotId()) {
        return property;
      }
      undone |= ancestor.sequenceNumber() < own.sequenceNumber();
      if (undone && summary(ancestor) != null) {
        return summary(ancestor);
      }
    }
    return undone ? UNKNOWN : property;
  }

  private static @Nullable String summary(Snapshot snapshot) {
    return snapshot.summary() == null ? null : snapshot.summary().get(Progress.KEY);
  }
}
