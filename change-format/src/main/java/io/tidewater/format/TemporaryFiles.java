package io.tidewater.format;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Scratch files that a killed process does not leave behind. */
public final class TemporaryFiles {
  private TemporaryFiles() {}

  /** The directory that a setting names, or the JVM's own if that is empty. */
  public static Path directory(String setting) {
    return Path.of(setting.isEmpty() ? System.getProperty("java.io.tmpdir") : setting);
  }

  /** Says what to do when such a file cannot be written or read. */
  public static UncheckedIOException failure(Path directory, IOException cause) {
    return new UncheckedIOException(
        "Cannot use the cache directory "
            + directory
            + ": free space there, or set cache.dir to another",
        cause);
  }

  /** A file that only its owner can read. On POSIX systems it loses its name as it opens. */
  public static FileChannel open(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory);
    }
    return FileChannel.open(
        Files.createTempFile(directory, "tidewater-", ".tmp"),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }
}
