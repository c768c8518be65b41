package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewater.format.Json;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.Logger;
import org.slf4j.simple.SimpleLogger;

class PluginZipIT {
  private static final Pattern KAFKA_CLASS = Pattern.compile("org/apache/kafka/[\\w/]+");
  private static final Pattern PUBLIC_API =
      Pattern.compile(
          "org/apache/kafka/(clients/(admin|consumer|producer)|common(/(config|errors|metrics|serialization))?|connect/(connector|data|errors|header|sink|source|storage))/[A-Z]\\w*");
  private static final Pattern LISTED_LIBRARY =
      Pattern.compile("(?m)^\\S+:(\\S+):(\\S+)\n(?:  From: .*\n)?  Licence: \\S");

  private static PluginZip source;
  private static PluginZip sink;

  @BeforeAll
  static void unpack(@TempDir Path folder) throws IOException {
    source = PluginZip.unpack("mysql-source", folder);
    sink = PluginZip.unpack("iceberg-horizon-sink", folder);
  }

  static List<PluginZip> zips() {
    return List.of(source, sink);
  }

  @ParameterizedTest
  @MethodSource("zips")
  void hasNoneOfKafkasClassesAndNeedsOnlyItsPublicApi(PluginZip zip) throws IOException {
    assertThat(zip.owners().keySet()).noneMatch(entry -> entry.startsWith("org/apache/kafka/"));
    assertThat(zip.mentions(zip.module(), KAFKA_CLASS))
        .isNotEmpty()
        .allMatch(PUBLIC_API.asMatchPredicate());
  }

  @Test
  void eachOffersItsOwnConnectorAndNoOtherPlugin() throws IOException {
    assertOffers(source, "source", "SourceConnector");
    assertOffers(sink, "sink", "SinkConnector");
  }

  private static void assertOffers(PluginZip zip, String type, String service) throws IOException {
    JsonNode manifest =
        Json.read(Files.readString(zip.root().resolve("manifest.json")), JsonNode.class);
    String version = manifest.path("version").asText();

    assertThat(zip.root()).hasFileName(manifest.path("name").asText() + "-" + version);
    assertThat(manifest.at("/component_types/0").asText()).isEqualTo(type);
    assertThat(manifest.toString()).doesNotContain("${");
    assertThat(zip.owners().entries())
        .filteredOn(entry -> entry.getKey().startsWith("META-INF/services/org.apache.kafka."))
        .containsExactly(
            Map.entry(
                "META-INF/services/org.apache.kafka.connect." + type + "." + service,
                zip.module() + "-" + version + ".jar"));
  }

  @ParameterizedTest
  @MethodSource("zips")
  void namesTheLicenceOfEachLibraryAndOfNoOther(PluginZip zip) throws IOException {
    Path doc = zip.root().resolve("doc");
    List<String> listed =
        LISTED_LIBRARY
            .matcher(Files.readString(doc.resolve("THIRD-PARTY.txt")))
            .results()
            .map(library -> library.group(1) + "-" + library.group(2))
            .toList();

    assertThat(zip.jarNames())
        .filteredOn(jar -> !jar.matches("(" + zip.module() + "|change-format|config-checks)-.*"))
        .map(jar -> jar.replaceFirst("(-trimmed|-linux-x86_64)?\\.jar$", ""))
        .containsExactlyInAnyOrderElementsOf(listed);
    assertThat(doc.resolve("LICENSE")).hasSameBinaryContentAs(Path.of("../LICENSE"));
    assertThat(doc.resolve("licenses/avro/META-INF/NOTICE")).content().contains("Apache Avro");
  }

  /** With two copies of a class, the order of the JARs would decide which one runs. */
  @ParameterizedTest
  @MethodSource("zips")
  void hasNoClassTwiceAndNoneThatIsNeedless(PluginZip zip) {
    assertThat(zip.owners().asMap().entrySet())
        .filteredOn(entry -> entry.getValue().size() > 1)
        .map(Map.Entry::getKey)
        // Each of Parquet's JARs has the part of a library that it uses, and Debezium's share one
        // class.
        .filteredOn(entry ->
            entry.matches("(?!META-INF/|module-info|shaded/parquet/|io/debezium/Module).*\\.class"))
        .isEmpty();
    assertThat(zip.owners().keySet())
        .filteredOn(
            Pattern.compile(
                    "(org/(slf4j|jspecify|checkerframework|junit)|com/google/errorprone|javax/annotation)/.*")
                .asMatchPredicate())
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("zips")
  void weighsWhatTheManualSays(PluginZip zip) throws IOException {
    var row =
        Pattern.compile("`" + zip.module() + "/target/.*\\| (\\d+) MB")
            .matcher(Files.readString(Path.of("../docs/install.md")));

    assertThat(row.find()).as("its row in docs/install.md").isTrue();
    assertThat(zip.bytes() / 1e6)
        .as("megabytes")
        .isCloseTo(Double.parseDouble(row.group(1)), within(2.0));
  }

  @Test
  void theSinkHasAllOfAwsThatIcebergUses() throws IOException {
    // Iceberg's own bundle has only the other HTTP client.
    Pattern aws = Pattern.compile("software/amazon/(?!awssdk/http/urlconnection)[\\w/$]+");

    assertThat(sink.mentions("iceberg-aws-1", aws))
        .hasSizeGreaterThan(100)
        .allMatch(name -> sink.owners().containsKey(name + ".class"));
    assertThat(sink.owners().keySet())
        .as("what signs for multi-region access points")
        .contains("linux/x86_64/glibc/libaws-crt-jni.so", "linux/armv8/glibc/libaws-crt-jni.so");
  }

  @Test
  void theSinksJarsAloneMakeEachCloudsClients() throws Exception {
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    try (URLClassLoader loader =
        sink.loader(Logger.class, SimpleLogger.class, CloudClients.class)) {
      thread.setContextClassLoader(loader);
      Object made = loader.loadClass(CloudClients.class.getName()).getMethod("make").invoke(null);

      assertThat(made)
          .asString()
          .contains(
              "DefaultS3Client",
              "Glue",
              "DynamoDb",
              "Kms",
              "Sts",
              "Sso",
              "LakeFormation",
              "RESTSigV4",
              "ADLSInputFile",
              "GCSInputFile",
              "JdkSslClientContext",
              "DistributedFileSystem");
    } finally {
      thread.setContextClassLoader(own);
    }
  }
}
