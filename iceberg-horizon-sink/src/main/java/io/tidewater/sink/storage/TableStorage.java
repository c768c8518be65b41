package io.tidewater.sink.storage;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.io.ByteStreams;
import io.tidewater.format.Jobs;
import io.tidewater.format.TableName;
import io.tidewater.sink.stream.Patience;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/**
 * One table's files. Each is written locally and then uploaded in the background, from the start
 * again and with new credentials if that fails. Nothing is ever deleted.
 */
@SuppressWarnings("serial") // Iceberg's interface is serializable for engines with executors.
public final class TableStorage implements FileIO {
  private static final int UPLOADS_AT_ONCE = 6;
  private static final int MAX_KEPT_BYTES = 1 << 20;
  // Each commit reads the manifests of the earlier ones again. Files never change, and all tasks
  // share the heap.
  private static final Cache<String, byte[]> MANIFESTS =
      CacheBuilder.newBuilder()
          .maximumWeight(Runtime.getRuntime().maxMemory() / 32)
          .<String, byte[]>weigher((location, bytes) -> bytes.length)
          .expireAfterAccess(1, TimeUnit.HOURS)
          .build();

  private final Access access;
  private final Path directory;
  private final Executor uploaders;
  private final Semaphore room = new Semaphore(UPLOADS_AT_ONCE);
  private final Map<String, CompletableFuture<?>> uploads = new ConcurrentHashMap<>();
  private final Set<Draft> drafts = ConcurrentHashMap.newKeySet();

  /** The loader asks the catalog for the table again, which brings new credentials. */
  public TableStorage(
      TableName table,
      Supplier<BaseTable> loader,
      Patience patience,
      Path directory,
      Executor uploaders) {
    this.access = new Access(table, loader, patience);
    this.directory = directory;
    this.uploaders = uploaders;
  }

  /** Takes the credentials of a table that was just loaded. */
  public void loaded(BaseTable table) {
    access.loaded(table);
  }

  /** Returns once every file that was closed is in storage. A failure is thrown again each time. */
  public void awaitUploads() {
    uploads.keySet().forEach(this::await);
  }

  @Override
  public InputFile newInputFile(String location) {
    return newInputFile(location, -1);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    byte[] kept = MANIFESTS.getIfPresent(location);
    if (kept != null) {
      return new InMemoryInputFile(location, kept);
    }
    await(location);
    InputFile stored = new StoredFile(access, location, length);
    if (!isManifest(location) || stored.getLength() > MAX_KEPT_BYTES) {
      return stored;
    }
    try (InputStream in = stored.newStream()) {
      byte[] bytes = new byte[(int) stored.getLength()];
      ByteStreams.readFully(in, bytes);
      MANIFESTS.put(location, bytes);
      return new InMemoryInputFile(location, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new OutputFile() {
      @Override
      public PositionOutputStream create() {
        Draft draft = new Draft(directory, written -> startUpload(location, written));
        drafts.add(draft);
        return draft;
      }

      @Override
      public PositionOutputStream createOrOverwrite() {
        return create();
      }

      @Override
      public String location() {
        return location;
      }

      @Override
      public InputFile toInputFile() {
        return newInputFile(location);
      }
    };
  }

  /** A commit that seems to have failed may yet land, and Horizon allows no deletes anyway. */
  @Override
  public void deleteFile(String location) {}

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  /** Gives up the files that are still being written. */
  public void abandonDrafts() {
    drafts.forEach(Draft::discard);
    drafts.clear();
  }

  @Override
  public void close() {
    access.close();
    abandonDrafts();
  }

  private void startUpload(String location, Draft draft) {
    // The writer should not go on for hours after a failure that only its commit would show.
    uploads.forEach((other, outcome) -> {
      if (outcome.isCompletedExceptionally()) {
        await(other);
      }
    });
    if (isManifest(location)) {
      draft.inHeap().ifPresent(bytes -> MANIFESTS.put(location, bytes));
    }
    room.acquireUninterruptibly();
    CompletableFuture<?> upload =
        CompletableFuture.runAsync(
            () -> {
              try {
                access.run(
                    "upload a file", (lease, again) -> upload(lease.io(), location, draft, again));
              } finally {
                room.release();
                draft.discard();
              }
            },
            uploaders);
    drafts.remove(draft);
    uploads.put(location, upload);
    var unused = upload.thenRun(() -> uploads.remove(location));
  }

  private static long upload(FileIO io, String location, Draft draft, boolean again)
      throws IOException {
    // The last try may have landed, and overwriting can need the right to delete.
    if (!again || !isWhole(io, location, draft)) {
      try (OutputStream out = io.newOutputFile(location).createOrOverwrite()) {
        draft.copyTo(out);
      }
    }
    return draft.getPos();
  }

  private static boolean isWhole(FileIO io, String location, Draft draft) {
    try {
      InputFile stored = io.newInputFile(location);
      return stored.exists() && stored.getLength() == draft.getPos();
    } catch (NotFoundException e) {
      return false;
    }
  }

  private void await(String location) {
    CompletableFuture<?> upload = uploads.get(location);
    if (upload != null) {
      Jobs.await(upload);
    }
  }

  private static boolean isManifest(String location) {
    return location.endsWith(".avro");
  }
}
