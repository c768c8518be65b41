package io.tidewater.sandbox;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The folder of one running sandbox. Other files may share it, and are never touched. */
final class SandboxDirectory implements AutoCloseable {
  private static final String MARKER = ".tidewater-sandbox";

  /** A server with a log file. */
  enum Log {
    MYSQL,
    BROKER,
    WORKER,
    WORKER2,
    MINIO
  }

  private final Path root;
  private final FileChannel lock;

  /** Locks the folder, and clears away what an earlier sandbox left in it. */
  SandboxDirectory(Path root) throws IOException {
    this.root = Files.createDirectories(root);
    Path marker = root.resolve(MARKER);
    checkState(
        Files.exists(marker) || leftovers().isEmpty(),
        "Cannot use %s: no sandbox made %s. Choose another folder",
        root,
        leftovers());
    lock = FileChannel.open(marker, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      checkState(tryLock(), "Cannot use %s: another sandbox is running there", root);
      for (Path leftover : leftovers()) {
        MoreFiles.deleteRecursively(leftover, RecursiveDeleteOption.ALLOW_INSECURE);
      }
      Files.createDirectories(data());
      Files.createDirectories(root.resolve("logs"));
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  private boolean tryLock() throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }

  private List<Path> leftovers() {
    return Stream.concat(
            Stream.of(description(), data(), workerTemporary()),
            Arrays.stream(Log.values()).map(this::log))
        .filter(path -> Files.exists(path, LinkOption.NOFOLLOW_LINKS))
        .toList();
  }

  Path description() {
    return root.resolve("sandbox.json");
  }

  Path data() {
    return root.resolve("sandbox-data");
  }

  Path workerTemporary() {
    return root.resolve("worker-tmp");
  }

  Path log(Log server) {
    return root.resolve("logs").resolve(server.name().toLowerCase(Locale.ROOT) + ".log");
  }

  /** Writes sandbox.json in one step, since others take its presence to mean "ready". */
  void describe(Map<String, Object> description) throws IOException {
    Path draft = data().resolve("sandbox.json");
    new ObjectMapper().writerWithDefaultPrettyPrinter().writeValue(draft.toFile(), description);
    Files.move(draft, description());
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      Files.deleteIfExists(description());
    }
  }
}
