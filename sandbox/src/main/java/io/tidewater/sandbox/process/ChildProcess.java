package io.tidewater.sandbox.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** A program that writes to a log file and cannot outlive this JVM. */
public final class ChildProcess implements AutoCloseable {
  // The watchdog's input is a pipe from this JVM, which the kernel closes however the JVM ends.
  private static final String WATCHDOG = "trap '' INT TERM HUP; read -r _; kill -9 \"$0\"";
  private static final Duration START_PATIENCE = Duration.ofMinutes(3);
  private static final int LOG_LINES_SHOWN = 15;

  private final String name;
  private final Path log;
  private final Process process;

  private ChildProcess(String name, Path log, Process process) {
    this.name = name;
    this.log = log;
    this.process = process;
  }

  /** Starts the command, appending its output to the log. */
  public static ChildProcess start(
      String name, List<String> command, Map<String, String> environment, Path log) {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.environment().putAll(environment);
    try {
      Process process = builder.start();
      watch(process);
      return new ChildProcess(name, log, process);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot start " + name + ": " + e.getMessage(), e);
    }
  }

  /** Runs the command to its end, and fails unless it succeeds. */
  public static void run(String name, List<String> command, Path log) {
    ChildProcess child = start(name, command, Map.of(), log);
    if (child.process.onExit().join().exitValue() != 0) {
      throw child.failure();
    }
  }

  private static void watch(Process process) throws IOException {
    try {
      Process watchdog =
          new ProcessBuilder("/bin/sh", "-c", WATCHDOG, Long.toString(process.pid())).start();
      // A watchdog left waiting would later kill whichever process is given the same id.
      var _ = process.onExit().thenRun(watchdog::destroyForcibly);
    } catch (IOException e) {
      process.destroyForcibly();
      throw e;
    }
  }

  /** Waits until the program is ready, and fails at once if it ends first. */
  public void awaitReady(BooleanSupplier ready) {
    Await.until(
        name + " to start; see " + log,
        START_PATIENCE,
        () -> {
          if (!process.isAlive()) {
            throw failure();
          }
          return ready.getAsBoolean();
        });
  }

  /** Writes a line to the program's input. */
  public void tell(String line) throws IOException {
    process.outputWriter(UTF_8).append(line).append('\n').flush();
  }

  /** The CPU time used so far, on all threads. */
  public Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  /** Sends SIGTERM and waits for the end. */
  public void stop() {
    process.destroy();
    Await.until(name + " to stop", START_PATIENCE, () -> !process.isAlive());
  }

  /** Sends SIGKILL and waits for the end. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private IllegalStateException failure() {
    String tail;
    try {
      List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
      tail =
          String.join(
              "\n", lines.subList(Math.max(0, lines.size() - LOG_LINES_SHOWN), lines.size()));
    } catch (IOException e) {
      tail = e.toString();
    }
    return new IllegalStateException(
        "%s ended with status %d. The end of %s:%n%s"
            .formatted(name, process.exitValue(), log, tail));
  }
}
