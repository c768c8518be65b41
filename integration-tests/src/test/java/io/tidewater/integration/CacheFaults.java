package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Faults of the sink's {@code cache.dir}, under writes. Its files have no names, so a fault of the
 * directory shows only when the sink needs a new one.
 */
@Execution(ExecutionMode.CONCURRENT)
abstract class CacheFaults {
  @TempDir private Path folder;

  @Test
  void aDeletedDirectoryIsMadeAgainAndJunkInItIsLeftAlone(Sandbox sandbox) throws IOException {
    Path cache = folder.resolve("cache");
    try (Drill drill = started(sandbox, cache)) {
      delete(drill, cache);
      drill.bank().touchAll();
      drill.pipeline().await("a new directory", () -> Files.isDirectory(cache));

      Path junk = Files.writeString(cache.resolve("tidewater-1.tmp"), "x".repeat(24_000));
      Files.createDirectory(cache.resolve("tidewater-2.tmp"));
      drill.restartSink();

      drill.endEqualWithoutNewCopy();
      assertThat(junk).hasSize(24_000);
    }
  }

  /** Any user can do this, and as on a full disk the sink then gets no new file. */
  @Test
  void aFileInPlaceOfTheDirectoryStopsTheSinkUntilItGetsAnother(Sandbox sandbox)
      throws IOException {
    Path cache = folder.resolve("cache");
    try (Drill drill = started(sandbox, cache)) {
      delete(drill, cache);
      Files.writeString(cache, "mine");
      drill.bank().touchAll();

      assertThat(drill.sinkFailure()).contains(cache.toString(), "cache.dir");
      drill.stopSink();
      drill.pipeline().sink("cache.dir", folder.resolve("other").toString()).deploy();
      drill.resumeSink();

      drill.endEqualWithoutNewCopy();
      assertThat(cache).hasContent("mine");
    }
  }

  @Test
  void aFullDiskStopsTheSinkUntilThereIsSpace(Sandbox sandbox) throws IOException {
    try (SmallDisk disk = new SmallDisk(folder);
        Drill drill = started(sandbox, disk.root())) {
      disk.fill();
      drill.bank().touchAll();

      assertThat(drill.sinkFailure()).contains(disk.root().toString(), "free space");
      disk.free();
      drill.restartSink();

      drill.endEqualWithoutNewCopy();
    }
  }

  private static Drill started(Sandbox sandbox, Path cache) {
    Drill drill = new Drill(sandbox, "cache");
    drill.pipeline().sink("cache.dir", cache.toString()).sink("retry.timeout.ms", "5000");
    drill.start();
    return drill;
  }

  /** A new file has a name for a moment, which keeps the directory from going. */
  private static void delete(Drill drill, Path cache) {
    assertThat(cache).isDirectory();
    drill.pipeline().await("an empty directory", () -> cache.toFile().delete());
  }
}
