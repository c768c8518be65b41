package io.tidewater.sandbox.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidewater.sandbox.process.ChildProcess;
import io.tidewater.sandbox.process.Jdks;
import io.tidewater.sandbox.process.Libraries;
import io.tidewater.sandbox.process.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Apicurio's registry in a JVM of its own, with Confluent's API and its schemas in memory. */
public final class SchemaRegistry implements AutoCloseable {
  private static final String VERSION = "2.3.1.Final";

  private final int port = Loopback.freePort();
  private final ChildProcess process;

  /** Starts it, without waiting. */
  public SchemaRegistry(Path folder) throws IOException {
    Path log = Files.createDirectories(folder).resolve("registry.log");
    Path archive =
        Libraries.resolve(
                "registry", List.of("io.apicurio:apicurio-registry-app:" + VERSION + ":tar.gz:all"))
            .get(0);
    ChildProcess.run(
        "tar", List.of("tar", "-xzf", archive.toString(), "-C", folder.toString()), log);
    process =
        ChildProcess.start(
            "The schema registry",
            List.of(
                Jdks.current().toString(),
                "-Xmx384m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dquarkus.http.host=" + Loopback.HOST,
                "-Dquarkus.http.port=" + port,
                "-jar",
                folder.resolve("apicurio-registry-app-" + VERSION + "-runner.jar").toString()),
            Map.of(),
            log);
  }

  /** Fills a plugin's folder with Apicurio's Avro converter. */
  public static Path installConverter(Path folder) throws IOException {
    Libraries.plugin(
        folder,
        "avro-converter",
        List.of("io.apicurio:apicurio-registry-utils-converter:2.6.13.Final"));
    // It has no such entry of its own, and the worker finds plugins by them alone.
    try (ZipOutputStream jar =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("services.jar")))) {
      jar.putNextEntry(
          new ZipEntry("META-INF/services/org.apache.kafka.connect.storage.Converter"));
      jar.write("io.apicurio.registry.utils.converter.AvroConverter\n".getBytes(UTF_8));
    }
    return folder;
  }

  public void awaitReady() {
    process.awaitReady(() -> Loopback.answers(port));
  }

  /** Where it answers as Confluent's registry does. */
  public String confluentUrl() {
    return url() + "/ccompat/v6";
  }

  /** For a pipeline: Apicurio's converter, writing Confluent's wire format. */
  public Map<String, String> converter() {
    return Map.of(
        "", "io.apicurio.registry.utils.converter.AvroConverter",
        ".apicurio.registry.url", url() + "/registry/v2",
        ".apicurio.registry.auto-register", "true",
        ".apicurio.registry.as-confluent", "true",
        ".apicurio.registry.use-id", "contentId",
        ".apicurio.registry.headers.enabled", "false");
  }

  private String url() {
    return "http://" + Loopback.HOST + ":" + port + "/apis";
  }

  @Override
  public void close() {
    process.close();
  }
}
