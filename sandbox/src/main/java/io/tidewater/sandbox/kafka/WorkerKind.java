package io.tidewater.sandbox.kafka;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which Connect worker to run. The broker is the same for all.
 *
 * @param kafka a release of Kafka, which runs with its own libraries; null for that of the build
 * @param javaVersion such as 17 or 25
 * @param standalone whether it runs in standalone mode, where a restart forgets the connectors
 * @param settings what to set or replace in its config file
 */
public record WorkerKind(
    @Nullable String kafka, int javaVersion, boolean standalone, Map<String, String> settings) {
  /** A distributed worker on the build's Kafka and on this JVM's Java. */
  public static final WorkerKind DEFAULT =
      new WorkerKind(null, Runtime.version().feature(), false, Map.of());

  private static final int OLDEST_JAVA = 17;
  private static final Map<String, String> TESTED_RELEASES =
      Map.of("3.9", "3.9.2", "4.3", "4.3.2", "4.4", "4.4.0");

  public WorkerKind {
    if (kafka != null) {
      kafka = TESTED_RELEASES.getOrDefault(kafka, kafka);
      checkArgument(
          kafka.matches("\\d+\\.\\d+\\.\\d+"),
          "Cannot use Kafka version '%s': give 3.9, 4.3, 4.4 or a release such as 4.1.2",
          kafka);
    }
    checkArgument(
        javaVersion >= OLDEST_JAVA,
        "Cannot use Java %s: the plugins need %s or later",
        javaVersion,
        OLDEST_JAVA);
    settings = Map.copyOf(settings);
  }

  public WorkerKind withKafka(String version) {
    return new WorkerKind(version, javaVersion, standalone, settings);
  }

  public WorkerKind withSettings(Map<String, String> replacing) {
    return new WorkerKind(kafka, javaVersion, standalone, replacing);
  }
}
