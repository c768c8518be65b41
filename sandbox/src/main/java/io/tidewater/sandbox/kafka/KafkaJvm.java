package io.tidewater.sandbox.kafka;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import io.tidewater.sandbox.process.Jdks;
import io.tidewater.sandbox.process.Libraries;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Makes command lines for JVMs that hold Kafka and its logging, and no other library. */
public final class KafkaJvm {
  private static final String LOGGING = "kafka-log4j2.properties";
  private static final String CLASSES = "classes";

  private final Path java;
  private final String libraries;
  private final Path workerMain;
  private final Path directory;

  private KafkaJvm(Path java, String libraries, Path workerMain, Path directory) {
    this.java = java;
    this.libraries = libraries;
    this.workerMain = workerMain;
    this.directory = directory;
  }

  /** JVMs like this one, on a class path. Config files are written to {@code directory}. */
  public static KafkaJvm of(String classpath, Path workerMain, Path directory) throws IOException {
    Path classes = directory.resolve(CLASSES);
    copy("kafka-log4j.properties", classes.resolve("log4j.properties"));
    copy(LOGGING, directory.resolve(LOGGING));
    return new KafkaJvm(Jdks.current(), classpath, workerMain, directory);
  }

  private static void copy(String resource, Path file) throws IOException {
    MoreFiles.createParentDirectories(file);
    Files.write(file, Resources.toByteArray(Resources.getResource(KafkaJvm.class, resource)));
  }

  /** JVMs with the Java and the Kafka of that kind of worker. */
  public KafkaJvm forWorker(WorkerKind kind) throws IOException {
    String kafka = kind.kafka();
    return new KafkaJvm(
        Jdks.java(kind.javaVersion()),
        kafka == null ? libraries : release(kafka),
        workerMain,
        directory);
  }

  // A distribution has one folder of libraries, so a worker has the broker's too.
  private static String release(String version) throws IOException {
    List<String> artifacts =
        List.of(
            "org.apache.kafka:kafka_2.13:" + version,
            "org.apache.kafka:connect-runtime:" + version,
            version.startsWith("3.")
                ? "org.slf4j:slf4j-reload4j:1.7.36"
                : "org.apache.logging.log4j:log4j-slf4j-impl:2.26.1");
    return Joiner.on(File.pathSeparator).join(Libraries.resolve("kafka-" + version, artifacts));
  }

  List<String> command(List<String> options, String... mainAndArguments) {
    return ImmutableList.<String>builder()
        .add(java.toString())
        .add("-Dlog4j2.configurationFile=" + directory.resolve(LOGGING).toUri())
        .addAll(options)
        .add(
            "-cp",
            Joiner.on(File.pathSeparator).join(libraries, workerMain, directory.resolve(CLASSES)))
        .add(mainAndArguments)
        .build();
  }

  /** A path for a file that outlasts its server's restarts. */
  Path file(String name) {
    return directory.resolve(name);
  }

  /** Writes a config file, and returns its path. */
  String configFile(String name, Map<String, String> settings) throws IOException {
    Properties properties = new Properties();
    try (InputStream defaults = Resources.getResource(KafkaJvm.class, name).openStream()) {
      properties.load(defaults);
    }
    properties.putAll(settings);
    // A server reads its file again at a restart, so each gets its own.
    Path file = Files.createTempFile(directory, "", "-" + name);
    try (var out = Files.newOutputStream(file)) {
      properties.store(out, null);
    }
    return file.toString();
  }
}
