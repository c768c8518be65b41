package io.tidewater.sandbox.kafka;

import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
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

  private final String classpath;
  private final Path directory;

  /** Config files are written to {@code directory}. */
  public KafkaJvm(String classpath, Path directory) throws IOException {
    Path classes = directory.resolve("classes");
    Path main = classes.resolve(WorkerMain.class.getName().replace('.', '/') + ".class");
    MoreFiles.createParentDirectories(main);
    Files.write(
        main, Resources.toByteArray(Resources.getResource(WorkerMain.class, "WorkerMain.class")));
    this.classpath = classpath + File.pathSeparator + classes;
    this.directory = Files.createDirectories(directory);
    Files.write(
        directory.resolve(LOGGING),
        Resources.toByteArray(Resources.getResource(KafkaJvm.class, LOGGING)));
  }

  List<String> command(List<String> options, String... mainAndArguments) {
    return ImmutableList.<String>builder()
        .add(Path.of(System.getProperty("java.home"), "bin", "java").toString())
        .add("-Dlog4j2.configurationFile=" + directory.resolve(LOGGING).toUri())
        .addAll(options)
        .add("-cp", classpath)
        .add(mainAndArguments)
        .build();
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
