package io.tidewater.sandbox.kafka;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The folder that the worker loads plugins from, with one entry for each. */
public final class PluginPath {
  private PluginPath() {}

  /** Unpacks the ZIPs into {@code directory}, and links plugins that are folders already. */
  public static void fill(Path directory, List<Path> zips, List<Path> folders) throws IOException {
    Files.createDirectories(directory);
    for (Path zip : zips) {
      unpack(zip, directory);
    }
    for (int i = 0; i < folders.size(); i++) {
      Files.createSymbolicLink(directory.resolve("extra-" + i), folders.get(i).toAbsolutePath());
    }
  }

  private static void unpack(Path archive, Path directory) throws IOException {
    try (ZipFile zip = new ZipFile(archive.toFile())) {
      for (ZipEntry entry : zip.stream().filter(e -> !e.isDirectory()).toList()) {
        Path file = directory.resolve(entry.getName()).normalize();
        checkState(
            file.startsWith(directory), "Cannot unpack %s: %s is outside it", archive, entry);
        MoreFiles.createParentDirectories(file);
        Files.copy(zip.getInputStream(entry), file);
      }
    }
  }
}
