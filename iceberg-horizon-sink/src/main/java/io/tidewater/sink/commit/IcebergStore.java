package io.tidewater.sink.commit;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import io.tidewater.format.Change;
import io.tidewater.format.Json;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import io.tidewater.sink.delta.Delta;
import io.tidewater.sink.delta.LiveFiles;
import io.tidewater.sink.delta.PendingChanges;
import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.layout.WriteMode;
import io.tidewater.sink.stream.Progress;
import io.tidewater.sink.stream.Rewind;
import io.tidewater.sink.stream.TableStore;
import io.tidewater.sink.tables.TableSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/** An Iceberg table as a store: rows, position deletes, schema and progress go in one commit. */
public final class IcebergStore implements TableStore {
  private static final String NOTE = "tidewater.note";

  private final TableName name;
  private final TableSettings settings;
  private final HeapBudget budget;
  private final PinnedTable table;
  private final Publisher publisher;
  private final Arrangement arrangement;
  private final ReadableProperties readable = new ReadableProperties();
  private final LiveFiles live;
  private final ChangeStarter layouts;
  private final UpkeepRunner upkeep;
  private final Attempts attempts = new Attempts();
  private @Nullable PendingChanges pending;
  private @Nullable String note;
  private long transactionMicros;
  private long heapBytes;

  public IcebergStore(Workplace workplace, TableName name) {
    this.name = name;
    this.settings = workplace.destination().settings(name);
    this.budget = workplace.heap();
    this.table = new PinnedTable(workplace, name);
    this.publisher = new Publisher(name, table);
    this.arrangement = new Arrangement(name, settings);
    this.live = new LiveFiles(name, workplace.cacheDirectory(), workplace.threads());
    this.layouts = new ChangeStarter(name, settings, table, live);
    this.upkeep = new UpkeepRunner(workplace, name, table, live);
  }

  @Override
  public Stored load() {
    return table.load()
        ? new Stored(
            StoredProgress.read(name, table.metadata()),
            StoredProgress.readEarlier(name, table.metadata()),
            table.hasRows())
        : new Stored(null, null, false);
  }

  @Override
  public void replace(TableShape shape, boolean exactCopy) {
    discard();
    settings.form().check(name, shape);
    if (!table.exists()) {
      Layout layout = Layout.fresh(shape, settings.form(), new Schema(), 0);
      if (layout.hasVariants()
          && !"3".equals(settings.createProperties().get(TableProperties.FORMAT_VERSION))) {
        throw Publisher.needsFormatThree(name);
      }
      table.create(arrangement.draft(layout));
    }
    start(layouts.copy(shape, exactCopy));
  }

  @Override
  public void apply(TableShape shape, List<Change> changes) {
    TableShape before =
        Iterables.getLast(changes) instanceof Change.Alter alter ? alter.previous() : shape;
    PendingChanges target = pending != null ? pending : start(layouts.resume(before));
    if (!target.layout().shape().equals(before)) {
      throw new ReplicationException(
          name,
          "its records change shape without a schema change",
          "Name the table in the source's recopy.tables, and restart this task");
    }
    for (Change change : changes) {
      readable.note(change);
      if (change instanceof Change.Begin begin) {
        transactionMicros = begin.micros();
      } else if (change instanceof Change.Truncate && settings.form().mode() == WriteMode.MIRROR) {
        Layout layout = target.layout();
        closePending();
        target = start(layouts.empty(layout));
      } else if (change instanceof Change.Alter alter) {
        settings.form().check(name, shape);
        target.alter(shape, settings.form(), alter.fill(), false);
      } else {
        target.add(change, transactionMicros);
      }
    }
    if (!hold(target.heapBytes())) {
      target.spill();
      hold(0);
    }
  }

  @Override
  public void truncateBefore(long stampMicros, long changeMicros) {
    requireNonNull(pending).truncateBefore(stampMicros, changeMicros);
  }

  @Override
  public Optional<String> note() {
    return table.exists()
        ? Optional.ofNullable(table.metadata().properties().get(NOTE))
        : Optional.empty();
  }

  @Override
  public void note(String text) {
    note = text;
  }

  /** The size of the key index. */
  public long indexBytes() {
    return live.indexBytes();
  }

  @Override
  public Footprint footprint() {
    if (!table.exists()) {
      return new Footprint(null, 0L, 0L, 0);
    }
    Snapshot current = table.metadata().currentSnapshot();
    return new Footprint(
        StoredProgress.committedMillis(table.metadata()),
        total(current, SnapshotSummary.TOTAL_DATA_FILES_PROP),
        total(current, SnapshotSummary.TOTAL_DELETE_FILES_PROP),
        indexBytes());
  }

  private static @Nullable Long total(@Nullable Snapshot snapshot, String key) {
    if (snapshot == null) {
      return 0L;
    }
    return snapshot.summary() == null
        ? null
        : Longs.tryParse(snapshot.summary().getOrDefault(key, ""));
  }

  @Override
  public boolean isFull() {
    return pending != null && pending.isFull();
  }

  @Override
  public void commit(Progress progress) {
    endFiles();
    arrange();
    TableMetadata base = table.metadata();
    BaseTable staged = table.view();
    TableMetadata.Builder described =
        publisher.describe(pending).setProperties(properties(base, progress));
    readable.addTo(described, base, progress);
    staged.operations().commit(base, described.build());
    RowDelta update = PinnedTable.prepare(staged.newRowDelta(), progress);
    if (base.currentSnapshot() != null) {
      update.validateFromSnapshot(base.currentSnapshot().snapshotId());
    }
    try (Delta delta = pending == null ? null : pending.resolve(staged, live)) {
      if (delta != null) {
        delta.addTo(update);
      }
      update.commit();
      table.awaitTurn();
      attempts.add(staged.currentSnapshot(), delta);
      publisher.publish(staged, pending);
      requireNoNewerSnapshot(staged);
      if (delta != null) {
        live.adopt(delta, staged.currentSnapshot().snapshotId());
      }
    }
    // A commit asserts the snapshot that it builds on, but not the schema.
    if (pending != null) {
      Layout.existing(name, pending.layout().shape(), pending.layout().form(), table.metadata());
      live.tidy(staged.io(), pending.layout());
    }
    if (progress.phase() != Progress.Phase.COPYING) {
      upkeep.committed();
    }
  }

  @Override
  public boolean isTidying() {
    return upkeep.isBusy();
  }

  @Override
  public void tidy(Progress committed) {
    upkeep.finish(committed);
  }

  @Override
  public boolean isRepeatable() {
    return pending == null || pending.isRepeatable();
  }

  @Override
  public boolean showsAnAttempt() {
    return attempts.anyShowsIn(table.view(), live);
  }

  @Override
  public void discard() {
    hold(0);
    attempts.clear();
    readable.clear();
    closePending();
  }

  @Override
  public void close() {
    try (table;
        live;
        upkeep) {
      discard();
    }
  }

  /** A commit of its own, since the catalog numbers the spec and the files must name it. */
  private void arrange() {
    BaseTable staged = table.view();
    if (pending != null && arrangement.apply(staged, pending.layout())) {
      table.awaitTurn();
      table.publish(staged);
      requireNoNewerSnapshot(staged);
    }
  }

  /** A reply can be newer than its commit, and must then not be built on unchecked. */
  private void requireNoNewerSnapshot(BaseTable sent) {
    checkState(table.isAt(sent), "The table has a newer snapshot already");
  }

  private Map<String, String> properties(TableMetadata base, Progress progress) {
    Map<String, String> properties = new HashMap<>(upkeep.properties(base));
    properties.putAll(settings.properties());
    if (pending != null) {
      StoredForm.of(pending.layout()).addTo(properties, base);
    }
    if (note != null) {
      properties.put(NOTE, note);
    }
    properties.entrySet().removeAll(base.properties().entrySet());
    properties.putAll(
        Map.of(Progress.KEY, Json.write(progress), PinnedTable.SOURCE, Json.write(name)));
    return properties;
  }

  /** Rows that did not reach their file are only in Kafka, so another attempt would not help. */
  private void endFiles() {
    try {
      if (pending != null) {
        pending.spill();
      }
    } catch (Rewind | ReplicationException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new Rewind(e);
    }
  }

  private void closePending() {
    PendingChanges closing = pending;
    pending = null;
    if (closing != null) {
      closing.close();
      table.abandonDrafts();
    }
  }

  private PendingChanges start(PendingChanges next) {
    publisher.pinSchema();
    pending = next;
    return next;
  }

  private boolean hold(long bytes) {
    long before = heapBytes;
    heapBytes = bytes;
    return budget.change(before, bytes);
  }
}
