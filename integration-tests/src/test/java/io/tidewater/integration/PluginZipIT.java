package io.tidewater.integration;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluginZipIT {
  private static final Pattern KAFKA_CLASS = Pattern.compile("org/apache/kafka/[\\w/]+");
  private static final Pattern PUBLIC_API =
      Pattern.compile(
          "org/apache/kafka/(clients/(admin|consumer|producer)|common(/(config|errors|metrics|serialization))?|connect/(connector|data|errors|sink|source|storage))/[A-Z]\\w*");

  @ParameterizedTest
  @CsvSource({"mysql-source, source.SourceConnector", "iceberg-horizon-sink, sink.SinkConnector"})
  void hasAManifestAndNeedsOnlyKafkasPublicApi(String module, String service) throws IOException {
    Set<String> ownEntries = new HashSet<>();
    Set<String> kafkaClasses = new HashSet<>();
    try (var zips = Files.newDirectoryStream(Path.of("..", module, "target"), "*.zip");
        ZipFile zip = new ZipFile(Iterables.getOnlyElement(zips).toFile())) {
      for (ZipEntry jar : zip.stream().filter(entry -> entry.getName().endsWith(".jar")).toList()) {
        try (ZipInputStream in = new ZipInputStream(zip.getInputStream(jar))) {
          for (ZipEntry entry; (entry = in.getNextEntry()) != null; ) {
            assertThat(entry.getName()).as(jar.getName()).doesNotStartWith("org/apache/kafka/");
            if (jar.getName().contains("/lib/" + module)) {
              ownEntries.add(entry.getName());
              KAFKA_CLASS
                  .matcher(new String(in.readAllBytes(), ISO_8859_1))
                  .results()
                  .forEach(found -> kafkaClasses.add(found.group()));
            }
          }
        }
      }
    }
    assertThat(ownEntries).contains("META-INF/services/org.apache.kafka.connect." + service);
    assertThat(kafkaClasses).isNotEmpty().allMatch(PUBLIC_API.asMatchPredicate());
  }
}
