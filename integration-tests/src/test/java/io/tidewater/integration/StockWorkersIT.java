package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.SandboxOptions;
import io.tidewater.sandbox.kafka.Worker;
import io.tidewater.sandbox.kafka.WorkerKind;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The ZIPs on each kind of worker, beside another version of Debezium. {@code -Dworkers=REGEX}
 * picks the kinds by their names, and {@code .*} all twelve.
 */
@Lane.Second
class StockWorkersIT {
  // The other tests have Kafka 4.3 and Java 25.
  private static final String EACH_VALUE_ONCE = "3.9-17-standalone|4.4-17-distributed";

  static List<Named<WorkerKind>> workers() {
    List<Named<WorkerKind>> kinds = new ArrayList<>();
    for (String kafka : List.of("3.9", "4.3", "4.4")) {
      for (int java : List.of(17, 25)) {
        for (String mode : List.of("standalone", "distributed")) {
          // Kafka's default, which also finds the classes that no manifest names.
          Map<String, String> scan = Map.of("plugin.discovery", "hybrid_warn");
          kinds.add(
              Named.of(
                  kafka + "-" + java + "-" + mode,
                  new WorkerKind(kafka, java, mode.equals("standalone"), scan)));
        }
      }
    }
    String wanted = System.getProperty("workers", EACH_VALUE_ONCE);
    return kinds.stream().filter(kind -> kind.getName().matches(wanted)).toList();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("workers")
  void replicatesBesideAnotherDebezium(WorkerKind kind, @TempDir Path folder) throws IOException {
    // Local files go through Hadoop, so each Kafka and each Java meets both kinds of file access.
    SandboxOptions options =
        SharedSandbox.options(
                "sandbox-%s-%s-%s"
                    .formatted(
                        kind.kafka(),
                        kind.javaVersion(),
                        kind.standalone() ? "standalone" : "distributed"))
            .withWorker(kind)
            .withCatalog(SandboxOptions.CatalogKind.HORIZON)
            .withStorage(
                kind.standalone() ? SandboxOptions.Storage.FILE : SandboxOptions.Storage.S3)
            .withPlugins(List.of(NeighbourDebezium.install(folder.resolve("debezium"))));
    try (Sandbox sandbox = Sandbox.start(options);
        Pipeline pipeline = Pipeline.fresh(sandbox, "stock").patience(Duration.ofMinutes(3))) {
      assertIsOfKind(sandbox.worker(), kind);
      assertOffersOnlyTheNeighboursDebezium(sandbox);
      new Credential(sandbox, pipeline, folder).useEncryptedKeyFromFile();
      pipeline.execute(Files.readString(Path.of("src/test/resources/all-types.sql")));
      pipeline.execute(
          "CREATE TABLE shared (id INT PRIMARY KEY, v INT); INSERT shared VALUES (1, 1)");

      pipeline.capture(List.of("t", "shared")).sink("tasks.max", "1").deploy();
      NeighbourDebezium neighbour = new NeighbourDebezium(sandbox, pipeline, "shared");
      pipeline.awaitEqual();
      neighbour.awaitEvent("r");
      // Not the rows with an impossible date, at which Debezium stops even in a table that it
      // skips.
      pipeline.execute(
          "UPDATE t SET id = id + 100 WHERE id IN (2, 3, 15); UPDATE shared SET v = 2");
      pipeline.awaitEqual();

      assertThat(neighbour.awaitEvent("u").at("/source/version").asText())
          .isEqualTo(NeighbourDebezium.VERSION);
      resumesFromOffsetsAndFiles(sandbox, pipeline);
      pipeline.execute("DELETE FROM shared");
      neighbour.awaitEvent("d");
      pipeline.awaitEqual();
      assertThat(sandbox.worker().log())
          .doesNotContain("NoClassDefFoundError", "NoSuchMethodError");
    }
  }

  private static void resumesFromOffsetsAndFiles(Sandbox sandbox, Pipeline pipeline) {
    String generation = Observed.generation(pipeline, "t");
    OperatorIT.awaitOffset(sandbox, pipeline);
    pipeline.stopSource();
    sandbox.connect().stop(pipeline.sinkName());
    int logged = sandbox.worker().log().length();

    pipeline.execute(
        "ALTER TABLE t ADD added INT; DELETE FROM t WHERE id = 1; UPDATE t SET added = id WHERE id"
            + " > 100");
    pipeline.resumeSource();
    sandbox.connect().resume(pipeline.sinkName());
    pipeline.awaitEqual();

    assertThat(Observed.generation(pipeline, "t")).isEqualTo(generation);
    assertThat(sandbox.worker().log().substring(logged))
        .as("the index, made anew from the Parquet files")
        .containsPattern("Indexed [1-9]\\d* keys of \\d+ files of " + pipeline.database() + ".t");
  }

  private static void assertIsOfKind(Worker worker, WorkerKind kind) {
    assertThat(worker.attribute("kafka.connect:type=app-info,id=*", "Version"))
        .containsOnly(kind.kafka());
    assertThat(worker.attribute("java.lang:type=Runtime", "SpecVersion"))
        .containsExactly(Integer.toString(kind.javaVersion()));
    assertThat(worker.attribute("kafka.connect:type=connect-worker-rebalance-metrics", "epoch"))
        .hasSize(kind.standalone() ? 0 : 1);
  }

  private static void assertOffersOnlyTheNeighboursDebezium(Sandbox sandbox) {
    assertThat(sandbox.connect().plugins())
        .filteredOn((JsonNode plugin) -> plugin.path("class").asText().startsWith("io.debezium."))
        .isNotEmpty()
        .extracting(plugin -> plugin.path("version").asText())
        .containsOnly(NeighbourDebezium.VERSION);
  }
}
