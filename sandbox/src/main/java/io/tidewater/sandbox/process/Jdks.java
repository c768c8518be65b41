package io.tidewater.sandbox.process;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the {@code java} program of a version. */
public final class Jdks {
  private static final Path SYSTEM = Path.of("/usr/lib/jvm");

  private Jdks() {}

  /** That of this JVM. */
  public static Path current() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }

  /** This JVM's if it has that version, else one of the system's, else conda-forge's. */
  public static Path java(int version) throws IOException {
    if (version == Runtime.version().feature()) {
      return current();
    }
    Optional<Path> java = under(SYSTEM, version);
    if (java.isEmpty()) {
      java = Programs.fromCondaForge("java-" + version, "openjdk=" + version, "java");
    }
    return java.orElseThrow(() ->
        new IllegalStateException(
            "Cannot find Java %s: install it under %s, or install micromamba or conda"
                .formatted(version, SYSTEM)));
  }

  static Optional<Path> under(Path folder, int version) throws IOException {
    if (!Files.isDirectory(folder)) {
      return Optional.empty();
    }
    Pattern wanted = Pattern.compile("(?m)^JAVA_VERSION=\"" + version + "\\b");
    try (DirectoryStream<Path> homes = Files.newDirectoryStream(folder)) {
      for (Path home : homes) {
        Path release = home.resolve("release");
        Path java = home.resolve("bin").resolve("java");
        if (Files.isExecutable(java)
            && Files.isRegularFile(release)
            && wanted.matcher(Files.readString(release)).find()) {
          return Optional.of(java);
        }
      }
    }
    return Optional.empty();
  }
}
