package io.tidewater.sandbox;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * What to start.
 *
 * @param directory where data and logs go
 * @param mysqlVersion such as 8.0, 8.4 or 9
 * @param gtids whether MySQL has GTIDs on
 * @param storage where Iceberg's files go
 * @param plugins further Connect plugins, each a folder of JARs
 */
public record SandboxOptions(
    Path directory, String mysqlVersion, boolean gtids, Storage storage, List<Path> plugins) {
  public static final String DEFAULT_MYSQL = "8.4";

  /** Local files, or an S3 server. */
  public enum Storage {
    FILE,
    S3
  }

  public SandboxOptions {
    checkArgument(
        mysqlVersion.matches("\\d+(\\.\\d+){0,2}"),
        "Cannot use MySQL version '%s': give one such as 8.0, 8.4 or 9",
        mysqlVersion);
    directory = directory.toAbsolutePath().normalize();
    checkArgument(
        !directory.toString().contains(","),
        "Cannot use %s: Kafka reads a comma in a path as a separator",
        directory);
    plugins = List.copyOf(plugins);
    for (Path plugin : plugins) {
      checkArgument(
          Files.isDirectory(plugin), "Cannot load the plugin %s: it is not a folder", plugin);
    }
  }

  /** The defaults: MySQL 8.4 with GTIDs, and local files. */
  public static SandboxOptions in(Path directory) {
    return new SandboxOptions(directory, DEFAULT_MYSQL, true, Storage.FILE, List.of());
  }

  public SandboxOptions withMysql(String version) {
    return new SandboxOptions(directory, version, gtids, storage, plugins);
  }

  public SandboxOptions withGtids(boolean on) {
    return new SandboxOptions(directory, mysqlVersion, on, storage, plugins);
  }

  public SandboxOptions withStorage(Storage kind) {
    return new SandboxOptions(directory, mysqlVersion, gtids, kind, plugins);
  }
}
