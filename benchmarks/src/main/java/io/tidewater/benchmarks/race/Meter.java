package io.tidewater.benchmarks.race;

import com.google.common.base.Stopwatch;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.SandboxOptions;
import io.tidewater.sandbox.kafka.Worker;
import io.tidewater.sandbox.process.ChildProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Measures the worker over one phase. */
public final class Meter {
  private static final Pattern AFTER_COLLECTION = Pattern.compile("->(\\d+)M");

  /**
   * What a phase took.
   *
   * @param heapMegabytes the most that any garbage collection left
   */
  public record Reading(long rows, Duration time, Duration cpu, long heapMegabytes) {
    public double rate() {
      return rows * 1e3 / time.toMillis();
    }

    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          "%,11d rows %6.1f s %,9.0f a second %8.1f µs CPU a row %5d MB heap",
          rows,
          time.toMillis() / 1e3,
          rate(),
          cpu.toNanos() / 1e3 / rows,
          heapMegabytes);
    }
  }

  private final Worker worker;
  private final Path directory;
  private final boolean profiles;

  /** With {@code profiles}, each phase leaves a flight recording in the sandbox's folder. */
  public Meter(Sandbox sandbox, boolean profiles) {
    this.worker = sandbox.worker();
    this.directory = sandbox.options().directory();
    this.profiles = profiles;
  }

  /** Makes the workers log what {@link #measure} reads. */
  public static SandboxOptions prepare(SandboxOptions options) {
    return options.withWorkerOptions(List.of("-Xlog:gc:stdout"));
  }

  public Reading measure(String name, long rows, Runnable phase) {
    command("GC.run");
    if (profiles) {
      command("JFR.start", "name=phase", "settings=profile");
    }
    int logged = worker.log().length();
    Duration cpu = worker.cpuTime();
    Stopwatch watch = Stopwatch.createStarted();
    phase.run();
    Reading reading =
        new Reading(
            rows,
            watch.elapsed(),
            worker.cpuTime().minus(cpu),
            AFTER_COLLECTION
                .matcher(worker.log().substring(logged))
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .max()
                .orElse(0));
    if (profiles) {
      command(
          "JFR.stop",
          "name=phase",
          "filename=" + directory.resolve(name.replaceAll("\\W+", "-") + ".jfr"));
    }
    return reading;
  }

  private void command(String... words) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "jcmd").toString());
    command.addAll(worker.attribute("java.lang:type=Runtime", "Pid"));
    command.addAll(List.of(words));
    ChildProcess.run("jcmd", command, directory.resolve("logs/jcmd.log"));
  }
}
