package io.tidewater.integration;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewater.format.Json;
import io.tidewater.sandbox.Checkout;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.process.ChildProcess;
import io.tidewater.sandbox.process.Loopback;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Spark SQL in a JVM of its own, with the sandbox's catalog as its default. Like Snowflake's own
 * work, it goes round the double of Horizon.
 */
final class Spark implements AutoCloseable {
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "SPARK_LOCAL_IP", Loopback.HOST,
          "SPARK_LOCAL_HOSTNAME", Loopback.HOST,
          "AWS_EC2_METADATA_DISABLED", "true");
  private static final List<String> OPENED =
      List.of(
          "java.lang",
          "java.lang.invoke",
          "java.net",
          "java.nio",
          "java.util",
          "sun.nio.ch",
          "sun.util.calendar");

  private final Path folder;
  private final ChildProcess process;

  /** Starts Spark, without waiting for it. Its log and its scratch files go to the folder. */
  Spark(Sandbox sandbox, Path folder) throws IOException {
    this.folder = folder;
    Path built = Checkout.find().root().resolve("sandbox/spark/target");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    // Netty does without Unsafe unless it is allowed, and Iceberg's Arrow reader needs it.
    command.add("--sun-misc-unsafe-memory-access=allow");
    OPENED.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    settings(sandbox).forEach((key, value) -> command.add("-Dspark." + key + "=" + value));
    command.add("-Djava.io.tmpdir=" + folder);
    command.add("-cp");
    command.add(
        built.resolve("classes")
            + File.pathSeparator
            + Files.readString(built.resolve("classpath.txt")).strip());
    command.add("io.tidewater.spark.SqlRunner");
    process = ChildProcess.start("Spark", command, ENVIRONMENT, folder.resolve("spark.log"));
  }

  private Map<String, String> settings(Sandbox sandbox) {
    Map<String, String> settings = new HashMap<>();
    settings.put("master", "local[1]");
    settings.put("app.name", "tests");
    settings.put("ui.enabled", "false");
    settings.put("driver.host", Loopback.HOST);
    settings.put("driver.bindAddress", Loopback.HOST);
    settings.put("sql.warehouse.dir", folder.resolve("warehouse").toString());
    settings.put("sql.shuffle.partitions", "1");
    settings.put("sql.datetime.java8API.enabled", "true");
    settings.put(
        "sql.extensions", "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
    settings.put("sql.defaultCatalog", "lake");
    settings.put("sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog");
    settings.put("sql.catalog.lake.type", "rest");
    settings.put("sql.catalog.lake.cache-enabled", "false");
    settings.put("sql.catalog.lake.rest-metrics-reporting-enabled", "false");
    sandbox
        .directCatalogProperties()
        .forEach((key, value) -> settings.put("sql.catalog.lake." + key, value));
    return settings;
  }

  /** Runs a statement, and returns its rows as arrays in which each single value is text. */
  synchronized JsonNode sql(String statement) {
    try {
      Path request = Files.writeString(Files.createTempFile(folder, "", ".sql"), statement);
      Path reply = Path.of(request + ".json");
      process.tell(request.toString());
      process.awaitReady(() -> Files.exists(reply));
      JsonNode answer = Json.read(Files.readString(reply), JsonNode.class);
      checkState(answer.has("rows"), "Spark refused %s: %s", statement, answer.path("error"));
      return answer.get("rows");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.close();
  }
}
