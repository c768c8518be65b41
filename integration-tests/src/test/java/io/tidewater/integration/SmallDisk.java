package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tidewater.sandbox.process.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A tmpfs in the mount namespace of a child process, which others reach through /proc. So it needs
 * no root, and cannot outlive the test.
 */
final class SmallDisk implements AutoCloseable {
  private static final int BYTES = 8 << 20;

  private final Process holder;
  private final Path root;

  /** Skips the test where the user may not mount one. */
  SmallDisk(Path mountPoint) throws IOException {
    assumeTrue(Programs.onPath("unshare").isPresent(), "Cannot mount a tmpfs without unshare");
    holder =
        new ProcessBuilder(
                "unshare",
                "--map-root-user",
                "--mount",
                "sh",
                "-c",
                "mount -t tmpfs -o size=" + BYTES + " tmpfs \"$0\" && echo mounted && read -r _",
                mountPoint.toString())
            .redirectErrorStream(true)
            .start();
    String answer = holder.inputReader().readLine();
    assumeTrue("mounted".equals(answer), "Cannot mount a tmpfs: " + answer);
    root = Path.of("/proc/" + holder.pid() + "/root" + mountPoint);
  }

  Path root() {
    return root;
  }

  void fill() {
    assertThatIOException().isThrownBy(() -> Files.write(ballast(), new byte[BYTES + 1]));
  }

  void free() throws IOException {
    Files.delete(ballast());
  }

  private Path ballast() {
    return root.resolve("ballast");
  }

  @Override
  public void close() {
    holder.destroy();
  }
}
