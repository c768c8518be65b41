package io.tidewater.sandbox.command;

import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.SandboxOptions;
import io.tidewater.sandbox.kafka.WorkerKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that starts a sandbox. */
public final class StackOptions {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Option(
      names = "--catalog",
      paramLabel = "horizon|plain",
      description = "The kind of catalog (default: horizon).")
  SandboxOptions.CatalogKind catalog = SandboxOptions.CatalogKind.HORIZON;

  @Option(
      names = "--latency",
      paramLabel = "MS",
      description = "What the double of Horizon adds to each call (default: 0).")
  long latencyMillis;

  @Option(
      names = "--storage",
      paramLabel = "file|s3",
      description = "Local files or MinIO (default: file, and s3 for soak).")
  SandboxOptions.Storage storage = SandboxOptions.Storage.FILE;

  @Option(
      names = "--mysql",
      paramLabel = "VERSION",
      description = "Such as 8.0, 8.4 or 9 (default: ${DEFAULT-VALUE}).")
  String mysql = SandboxOptions.DEFAULT_MYSQL;

  @Option(
      names = "--kafka",
      paramLabel = "VERSION",
      description = "The worker's Kafka: 3.9, 4.3, 4.4 or a release (default: that of the build).")
  @Nullable String kafka;

  @Option(
      names = "--java",
      paramLabel = "VERSION",
      description = "The worker's Java, such as 25 (default: ${DEFAULT-VALUE}).")
  int javaVersion = WorkerKind.DEFAULT.javaVersion();

  @Option(names = "--standalone", description = "Run the worker in standalone mode.")
  boolean standalone;

  @Option(
      names = "--plugin",
      paramLabel = "DIR",
      description = "A folder with the JARs of one more Connect plugin. May be repeated.")
  List<Path> plugins = new ArrayList<>();

  public StackOptions() {}

  public StackOptions(SandboxOptions.Storage defaultStorage) {
    storage = defaultStorage;
  }

  /** What the command line asks for. */
  public SandboxOptions options(Path directory) {
    return new SandboxOptions(
        directory,
        mysql,
        true,
        storage,
        catalog,
        Duration.ofMillis(latencyMillis),
        plugins,
        new WorkerKind(kafka, javaVersion, standalone, Map.of()),
        List.of());
  }

  /** Starts a sandbox that SIGTERM and Ctrl-C stop. */
  public Sandbox start(Path directory) throws IOException {
    return start(options(directory));
  }

  /** The same, with options that the command has changed. */
  public static Sandbox start(SandboxOptions options) throws IOException {
    System.out.println(
        "Starting MySQL "
            + options.mysqlVersion()
            + ", Kafka, Connect and an Iceberg catalog in "
            + options.directory());
    Sandbox sandbox = Sandbox.start(options);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> {
              try {
                sandbox.close();
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            }));
    return sandbox;
  }
}
