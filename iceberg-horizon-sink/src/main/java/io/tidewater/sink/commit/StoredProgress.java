package io.tidewater.sink.commit;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewater.format.Json;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.sink.stream.Progress;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Where a table keeps its progress: in the snapshot's summary, and in a property. */
final class StoredProgress {
  static final String KEY = "tidewater.progress";

  private StoredProgress() {}

  /**
   * The summary comes first, because it follows a rollback. The property outlives the snapshots
   * that others add and expire.
   */
  static @Nullable Progress read(TableName table, TableMetadata metadata) {
    Snapshot snapshot = metadata.currentSnapshot();
    String json =
        snapshot == null || snapshot.summary() == null ? null : snapshot.summary().get(KEY);
    json = json != null ? json : metadata.properties().get(KEY);
    if (json == null) {
      return null;
    }
    if (Json.read(json, JsonNode.class).path("version").asInt() != Progress.VERSION) {
      throw new ReplicationException(
          table, "its progress was stored by a newer Tidewater", "Upgrade the sink");
    }
    return Json.read(json, Progress.class);
  }
}
