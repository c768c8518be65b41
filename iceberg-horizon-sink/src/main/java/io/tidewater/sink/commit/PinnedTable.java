package io.tidewater.sink.commit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.tidewater.format.Json;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.sink.files.Threads;
import io.tidewater.sink.storage.TableStorage;
import io.tidewater.sink.stream.Halt;
import io.tidewater.sink.stream.Progress;
import io.tidewater.sink.stream.Rewind;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** One Iceberg table as its writer last saw it: after a load, or in the reply to a commit. */
final class PinnedTable implements AutoCloseable {
  /** The property that names the MySQL table, so that no other comes to share the Iceberg one. */
  static final String SOURCE = "tidewater.source-table";

  // Horizon refuses a commit within about half a second of the last.
  private static final Duration SPACING = Duration.ofMillis(700);

  private record State(TableOperations operations, TableMetadata metadata) {}

  private final Workplace workplace;
  private final TableName name;
  private final TableStorage storage;
  private volatile @Nullable State state;
  private Instant nextCommit = Instant.MIN;

  PinnedTable(Workplace workplace, TableName name) {
    this.workplace = workplace;
    this.name = name;
    this.storage = newStorage();
  }

  /** Access to the table's files, whose uploads and failures are apart from all others. */
  TableStorage newStorage() {
    return new TableStorage(
        name,
        () -> requireNonNull(loadSame()),
        workplace.patience(),
        workplace.cacheDirectory(),
        workplace.threads().executor());
  }

  /** Returns whether the table exists. */
  boolean load() {
    BaseTable loaded = loadSame();
    if (loaded != null) {
      pin(loaded);
    }
    return loaded != null;
  }

  boolean exists() {
    return state != null;
  }

  void create(TableMetadata draft) {
    try {
      pin(workplace.destination().create(name, draft, Map.of(SOURCE, Json.write(name))));
    } catch (AlreadyExistsException e) {
      // A fault, not a rewind: a catalog that goes on saying so must be asked less and less often.
      throw new IllegalStateException("Something else has taken the table's name", e);
    }
    space();
  }

  TableMetadata metadata() {
    return requireNonNull(state).metadata;
  }

  boolean hasRows() {
    Snapshot snapshot = metadata().currentSnapshot();
    return snapshot != null
        && snapshot.dataManifests(storage).stream()
            .anyMatch(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles());
  }

  /** Has a new snapshot carry the progress, and keeps its work on this thread. */
  static <T extends SnapshotUpdate<T>> T prepare(T update, Progress progress) {
    return update
        .set(Progress.KEY, Json.write(progress))
        .scanManifestsWith(Threads.CALLER)
        .writeManifestsWith(Threads.CALLER, 1);
  }

  /**
   * The table as it was pinned. What is committed to it goes no further than to {@link #publish}.
   */
  BaseTable view() {
    return view(storage);
  }

  BaseTable view(FileIO io) {
    State pinned = requireNonNull(state);
    return new BaseTable(
        new StagedOperations(pinned.operations, pinned.metadata, io),
        name.toString(),
        report -> {});
  }

  /** Whether the table, as the last reply showed it, has no snapshot newer than the view's. */
  boolean isAt(BaseTable view) {
    return Objects.equals(
        metadata().ref(SnapshotRef.MAIN_BRANCH),
        view.operations().current().ref(SnapshotRef.MAIN_BRANCH));
  }

  /** Waits for the files, and for the pause that the last commit needs after it. */
  void awaitTurn() {
    storage.awaitUploads();
    Instant now = workplace.patience().clock().instant();
    if (now.isBefore(nextCommit)) {
      workplace
          .patience()
          .sleeper()
          .accept(Comparators.min(SPACING, Duration.between(now, nextCommit)));
    }
  }

  /** Sends all that was done to a view as one commit, which fails if there is a newer snapshot. */
  void publish(BaseTable view) {
    State base = requireNonNull(state);
    try {
      state =
          new State(
              base.operations,
              workplace
                  .destination()
                  .commit(name, base.operations, base.metadata, view.operations().current()));
    } finally {
      space();
    }
  }

  void abandonDrafts() {
    storage.abandonDrafts();
  }

  private void space() {
    nextCommit = workplace.patience().clock().instant().plus(SPACING);
  }

  private @Nullable BaseTable loadSame() {
    BaseTable loaded = workplace.destination().load(name);
    if (exists()
        && (loaded == null
            || !Objects.equals(loaded.operations().current().uuid(), metadata().uuid()))) {
      throw new Rewind("its Iceberg table was dropped");
    }
    return loaded;
  }

  private void pin(BaseTable loaded) {
    TableMetadata metadata = loaded.operations().current();
    TableName source = Json.read(metadata.property(SOURCE, Json.write(name)), TableName.class);
    if (!source.equals(name)) {
      throw new Halt(
          name,
          "its name collides with that of " + source + ", whose Iceberg table it would share",
          "Exclude one of them, or keep them apart with iceberg.tables.name or iceberg.names.case."
              + " If "
              + source
              + " is gone, drop its Iceberg table");
    }
    if (metadata.formatVersion() < 2) {
      throw new ReplicationException(
          name,
          "its Iceberg table has format version 1",
          "Drop that table, and name it in the source's recopy.tables");
    }
    storage.loaded(loaded);
    state = new State(loaded.operations(), metadata);
  }

  @Override
  public void close() {
    storage.close();
  }
}
