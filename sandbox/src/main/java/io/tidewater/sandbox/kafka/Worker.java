package io.tidewater.sandbox.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.net.UrlEscapers;
import io.tidewater.sandbox.process.ChildProcess;
import io.tidewater.sandbox.process.Loopback;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Kafka Connect worker in its own JVM, which can be killed and started again. */
public final class Worker implements AutoCloseable {
  // The sandbox gives S3 clients all they need; they must never look for it on the network.
  private static final Map<String, String> ENVIRONMENT =
      Map.of("AWS_EC2_METADATA_DISABLED", "true");

  private final int beansPort = Loopback.freePort();
  private final List<String> command;
  private final Path temporary;
  private final Path log;
  private final ConnectClient client;
  private ChildProcess process;
  private @Nullable String frozenPid;

  /** Starts the worker, without waiting for it. */
  public Worker(
      KafkaJvm jvm,
      WorkerKind kind,
      String broker,
      Path plugins,
      List<String> jvmOptions,
      Path temporary,
      Path log)
      throws IOException {
    String url = "http://" + Loopback.HOST + ":" + Loopback.freePort();
    Map<String, String> settings = new HashMap<>();
    settings.put("bootstrap.servers", broker);
    settings.put("listeners", url);
    settings.put("plugin.path", plugins.toString());
    if (kind.standalone()) {
      settings.put("offset.storage.file.filename", jvm.file("connect.offsets").toString());
    }
    settings.putAll(kind.settings());
    String config = jvm.configFile("worker.properties", settings);
    String main =
        "org.apache.kafka.connect.cli."
            + (kind.standalone() ? "ConnectStandalone" : "ConnectDistributed");
    // The zone has daylight saving and is not MySQL's, so that code which mixes them shows itself.
    List<String> options =
        new ArrayList<>(
            List.of(
                "-Xmx2g",
                "-XX:+UseParallelGC",
                "-Duser.timezone=America/New_York",
                "-Djava.io.tmpdir=" + temporary));
    options.addAll(jvmOptions);
    Splitter.onPattern("\\s+")
        .omitEmptyStrings()
        .split(Strings.nullToEmpty(System.getenv("TIDEWATER_WORKER_OPTS")))
        .forEach(options::add);
    this.command =
        jvm.command(
            options, "io.tidewater.worker.WorkerMain", Integer.toString(beansPort), main, config);
    this.temporary = Files.createDirectories(temporary);
    this.log = log;
    this.client = new ConnectClient(url);
    this.process = launch();
  }

  private ChildProcess launch() {
    return ChildProcess.start("The Connect worker", command, ENVIRONMENT, log);
  }

  public void awaitReady() {
    process.awaitReady(client::isHealthy);
  }

  public ConnectClient client() {
    return client;
  }

  /** The CPU time used since the last start. */
  public Duration cpuTime() {
    return process.cpuTime();
  }

  /** What Connect's status calls this worker. */
  public String id() {
    return URI.create(client.url()).getAuthority();
  }

  /** All that the worker has logged, over all its starts. */
  public String log() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An attribute of each JMX bean whose name matches the pattern, as text. */
  public List<String> attribute(String beans, String attribute) {
    String query = UrlEscapers.urlFragmentEscaper().escape(beans);
    URI uri =
        URI.create("http://%s:%s/%s?%s".formatted(Loopback.HOST, beansPort, attribute, query));
    try (InputStream in = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + attribute + " of " + beans, e);
    }
  }

  /** Sends SIGSTOP, which looks like an endless pause of the garbage collector. */
  public void freeze() {
    frozenPid = attribute("java.lang:type=Runtime", "Pid").get(0);
    signal("STOP", frozenPid);
  }

  /** Lets a frozen worker go on. */
  public void thaw() {
    if (frozenPid != null) {
      signal("CONT", frozenPid);
      frozenPid = null;
    }
  }

  private void signal(String name, String pid) {
    ChildProcess.run("kill", List.of("/bin/sh", "-c", "kill -s $0 $1", name, pid), log);
  }

  /** Sends SIGKILL and waits for the end. */
  public void kill() {
    frozenPid = null;
    process.close();
  }

  /** Empties the temporary folder of a killed worker, where the plugins keep their local state. */
  public void wipeDisk() throws IOException {
    MoreFiles.deleteDirectoryContents(temporary, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  /** Starts a new JVM on the same port, killing the old one if need be, and waits for it. */
  public void start() {
    kill();
    process = launch();
    awaitReady();
  }

  @Override
  public void close() {
    kill();
  }
}
