package io.tidewater.sink.commit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.tidewater.format.Change;
import io.tidewater.format.Json;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import io.tidewater.sink.delta.Delta;
import io.tidewater.sink.delta.LiveFiles;
import io.tidewater.sink.delta.PendingChanges;
import io.tidewater.sink.delta.Resolution;
import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.stream.Progress;
import io.tidewater.sink.stream.Rewind;
import io.tidewater.sink.stream.TableStore;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An Iceberg table as a store: rows, position deletes, schema and progress go in one commit. */
public final class IcebergStore implements TableStore {
  private static final Logger LOG = LoggerFactory.getLogger(IcebergStore.class);
  private static final String DROPPED = "tidewater.dropped";

  private final Destination destination;
  private final TableName name;
  private final HeapBudget budget;
  private final LiveFiles live;
  private @Nullable BaseTable table;
  private @Nullable PendingChanges pending;
  // The schema that the pending changes started from.
  private Schema baseSchema = new Schema();
  private long transactionMicros;
  private long heapBytes;

  public IcebergStore(
      Destination destination, TableName name, Path cacheDirectory, HeapBudget budget) {
    this.destination = destination;
    this.name = name;
    this.budget = budget;
    this.live = new LiveFiles(name, cacheDirectory);
  }

  @Override
  public Stored load() {
    BaseTable loaded = destination.load(name);
    if (table != null
        && (loaded == null
            || !Objects.equals(loaded.operations().current().uuid(), metadata().uuid()))) {
      throw new Rewind("its Iceberg table was dropped");
    }
    table = loaded;
    if (loaded == null) {
      return new Stored(null, false);
    }
    if (loaded.spec().isPartitioned() || metadata().formatVersion() < 2) {
      throw new ReplicationException(
          name,
          "its Iceberg table is partitioned or has format version 1",
          "Drop that table, and name it in the source's recopy.tables");
    }
    return new Stored(StoredProgress.read(name, metadata()), hasRows(loaded));
  }

  private static boolean hasRows(BaseTable loaded) {
    Snapshot snapshot = loaded.currentSnapshot();
    return snapshot != null
        && snapshot.dataManifests(loaded.io()).stream()
            .anyMatch(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles());
  }

  @Override
  public void replace(TableShape shape, boolean exactCopy) {
    discard();
    if (table == null) {
      table = destination.create(name, Layout.fresh(shape, new Schema(), 0).schema());
    }
    start(Layout.fresh(shape, metadata().schema(), metadata().lastColumnId()), true, exactCopy);
  }

  @Override
  public void apply(TableShape shape, List<Change> changes) {
    TableShape before =
        Iterables.getLast(changes) instanceof Change.Alter alter ? alter.previous() : shape;
    PendingChanges target =
        pending != null
            ? pending
            : start(
                Layout.existing(name, before, metadata().schema(), metadata().lastColumnId()),
                false,
                false);
    if (!target.layout().shape().equals(before)) {
      throw new ReplicationException(
          name,
          "its records change shape without a schema change",
          "Name the table in the source's recopy.tables, and restart this task");
    }
    for (Change change : changes) {
      if (change instanceof Change.Begin begin) {
        transactionMicros = begin.micros();
      } else if (change instanceof Change.Truncate) {
        Layout layout = target.layout();
        target.close();
        target = start(layout, true, false);
      } else if (change instanceof Change.Alter alter) {
        target.alter(shape, alter.fill());
      } else {
        target.add(change, transactionMicros);
      }
    }
    if (!hold(target.checkSize())) {
      target.spill();
      hold(0);
    }
  }

  @Override
  public boolean isFull() {
    return pending != null && pending.isFull();
  }

  @Override
  public void commit(Progress progress) {
    BaseTable current = requireNonNull(table);
    TableMetadata base = metadata();
    String json = Json.write(progress);
    StagedOperations operations = new StagedOperations(current.operations(), base);
    operations.commit(base, describe(base, progress, json));
    BaseTable staged = new BaseTable(operations, current.name(), report -> {});
    RowDelta update = staged.newRowDelta().set(StoredProgress.KEY, json);
    if (base.currentSnapshot() != null) {
      update.validateFromSnapshot(base.currentSnapshot().snapshotId());
    }
    try (Delta delta = pending == null ? null : Resolution.resolve(current, live, pending)) {
      if (delta != null) {
        delta.addTo(update);
      }
      update.commit();
      operations.publish();
      if (delta != null) {
        live.adopt(delta, staged.currentSnapshot().snapshotId());
      }
    }
    LOG.debug("Committed {} up to offset {}", name, progress.offset());
  }

  @Override
  public void discard() {
    hold(0);
    PendingChanges closing = pending;
    pending = null;
    if (closing != null) {
      closing.close();
    }
  }

  @Override
  public void close() {
    live.close();
    discard();
  }

  /** The metadata with the schema and the properties that go with the new snapshot. */
  private TableMetadata describe(TableMetadata base, Progress progress, String json) {
    TableMetadata.Builder builder = TableMetadata.buildFrom(base);
    Map<String, String> properties = new HashMap<>(Map.of(StoredProgress.KEY, json));
    if (pending != null) {
      if (!base.schema().sameSchema(baseSchema)) {
        throw new Rewind("someone else has changed the schema of its Iceberg table");
      }
      Layout layout = pending.layout();
      // A catalog learns of a field id only from a schema, and would otherwise give it out again.
      Schema newest = pending.withNewestField().schema();
      if (newest.highestFieldId()
          > Math.max(base.lastColumnId(), layout.schema().highestFieldId())) {
        builder.addSchema(newest);
      }
      if (pending.setsSchema() && !layout.schema().sameSchema(base.schema())) {
        builder.setCurrentSchema(
            layout.schema(), Math.max(layout.lastFieldId(), base.lastColumnId()));
      }
      if (pending.setsSchema()
          && !layout.shape().doc().equals(base.property(TableProperties.COMMENT, ""))) {
        properties.put(TableProperties.COMMENT, layout.shape().doc());
      }
    }
    if (progress.phase() == Progress.Phase.DROPPED) {
      properties.put(DROPPED, "true");
    } else if (base.properties().containsKey(DROPPED)) {
      builder.removeProperties(Set.of(DROPPED));
    }
    return builder.setProperties(properties).build();
  }

  private PendingChanges start(Layout layout, boolean replacesAll, boolean exactCopy) {
    baseSchema = metadata().schema();
    pending = new PendingChanges(layout, replacesAll, exactCopy, () -> requireNonNull(table), live);
    return pending;
  }

  private boolean hold(long bytes) {
    long before = heapBytes;
    heapBytes = bytes;
    return budget.change(before, bytes);
  }

  private TableMetadata metadata() {
    return requireNonNull(table).operations().current();
  }
}
