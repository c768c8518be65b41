package io.tidewater.sandbox.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import io.tidewater.sandbox.process.ChildProcess;
import io.tidewater.sandbox.process.Loopback;
import io.tidewater.sandbox.process.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A mysqld that runs as a child process. */
final class LocalMysqld implements Mysqld {
  private final List<String> command;
  private final Path log;
  private @Nullable ChildProcess process;

  /** Makes an empty data directory, whose root user has no password. */
  LocalMysqld(Path program, int port, List<String> settings, Path data, Path log) {
    // Not --no-defaults, which would also skip what SET PERSIST has stored.
    List<String> base =
        new ArrayList<>(
            List.of(program.toString(), "--defaults-file=/dev/null", "--datadir=" + data));
    if (System.getProperty("user.name").equals("root")) {
      base.add("--user=root");
    }
    ChildProcess.run(
        "mysqld --initialize",
        ImmutableList.<String>builder().addAll(base).add("--initialize-insecure").build(),
        log);
    // No Unix socket: its default path is shared, and one under the data directory can be too long.
    this.command =
        ImmutableList.<String>builder()
            .addAll(base)
            .add("--bind-address=" + Loopback.HOST, "--port=" + port, "--socket=")
            .addAll(settings)
            .build();
    this.log = log;
  }

  /** The mysqld on PATH if it is MySQL of that version, else conda-forge's. */
  static Optional<Path> find(String version) throws IOException {
    Optional<Path> onPath = Programs.onPath("mysqld");
    if (onPath.isPresent()) {
      Process process =
          new ProcessBuilder(onPath.get().toString(), "--version")
              .redirectErrorStream(true)
              .start();
      if (isMySql(new String(process.getInputStream().readAllBytes(), UTF_8), version)) {
        return onPath;
      }
    }
    return Programs.fromCondaForge("mysql-" + version, "mysql-server=" + version, "mysqld");
  }

  /** Whether the output of {@code mysqld --version} names MySQL of that version. */
  static boolean isMySql(String banner, String version) {
    return !banner.contains("MariaDB")
        && Pattern.compile(" Ver " + Pattern.quote(version) + "\\b").matcher(banner).find();
  }

  @Override
  public void start(BooleanSupplier ready) {
    process = ChildProcess.start("mysqld", command, Map.of(), log);
    process.awaitReady(ready);
  }

  @Override
  public void stop() {
    requireNonNull(process).stop();
  }

  @Override
  public void kill() {
    if (process != null) {
      process.close();
    }
  }

  @Override
  public void close() {
    kill();
  }
}
