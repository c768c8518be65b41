package io.tidewater.sandbox;

import static com.google.common.base.Preconditions.checkState;

import java.io.IOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The project's folder, and what the build has left in it. */
public record Checkout(Path root) {
  private static final String CONFIGS = "connect-config";

  /** The checkout that this class was built in. */
  public static Checkout find() {
    Path code =
        Path.of(
            URI.create(
                Checkout.class.getProtectionDomain().getCodeSource().getLocation().toString()));
    for (Path folder = code; folder != null; folder = folder.getParent()) {
      if (Files.isDirectory(folder.resolve(CONFIGS))) {
        return new Checkout(folder);
      }
    }
    throw new IllegalStateException(
        "Cannot find the checkout: no folder above " + code + " has " + CONFIGS);
  }

  Path connectorJson(String name) {
    return root.resolve(CONFIGS).resolve(name + ".json");
  }

  String kafkaClasspath() throws IOException {
    return Files.readString(built("sandbox/kafka", "classpath.txt")).strip();
  }

  Path workerMain() throws IOException {
    return built("sandbox/kafka", "classes");
  }

  List<Path> pluginZips() throws IOException {
    return List.of(
        built("mysql-source", "tidewater-*.zip"), built("iceberg-horizon-sink", "tidewater-*.zip"));
  }

  public Path commandArchive() throws IOException {
    return built("cli", "tidewater-*.tar");
  }

  // The newest, because the ZIP of an earlier version may still lie there.
  private Path built(String module, String glob) throws IOException {
    Path target = root.resolve(module).resolve("target");
    List<Path> found = new ArrayList<>();
    if (Files.isDirectory(target)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(target, glob)) {
        files.forEach(found::add);
      }
    }
    checkState(!found.isEmpty(), "Cannot find %s in %s: run mvn package first", glob, target);
    return Collections.max(found, Comparator.comparingLong(file -> file.toFile().lastModified()));
  }
}
