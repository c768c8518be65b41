package io.tidewater.sandbox.command;

import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.SandboxOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options of every command that starts a sandbox. */
public final class StackOptions {
  /** The catalog to imitate. Both kinds are the same plain REST catalog so far. */
  enum CatalogKind {
    HORIZON,
    PLAIN
  }

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Option(
      names = "--catalog",
      paramLabel = "horizon|plain",
      description = "The kind of catalog (default: horizon).")
  CatalogKind catalog = CatalogKind.HORIZON;

  @Option(
      names = "--storage",
      paramLabel = "file|s3",
      description = "Local files or MinIO (default: file).")
  SandboxOptions.Storage storage = SandboxOptions.Storage.FILE;

  @Option(
      names = "--mysql",
      paramLabel = "VERSION",
      description = "Such as 8.0, 8.4 or 9 (default: ${DEFAULT-VALUE}).")
  String mysql = SandboxOptions.DEFAULT_MYSQL;

  @Option(
      names = "--plugin",
      paramLabel = "DIR",
      description = "A folder with the JARs of one more Connect plugin. May be repeated.")
  List<Path> plugins = new ArrayList<>();

  /** Starts a sandbox that SIGTERM and Ctrl-C stop. */
  public Sandbox start(Path directory) throws IOException {
    SandboxOptions options = new SandboxOptions(directory, mysql, true, storage, plugins);
    System.out.println(
        "Starting MySQL "
            + mysql
            + ", Kafka, Connect and an Iceberg catalog in "
            + options.directory());
    Sandbox sandbox = Sandbox.start(options);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  try {
                    sandbox.close();
                  } catch (IOException e) {
                    throw new UncheckedIOException(e);
                  }
                }));
    return sandbox;
  }
}
