package io.tidewater.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.io.Closer;
import com.google.common.io.Resources;
import io.tidewater.format.Json;
import io.tidewater.sandbox.Checkout;
import io.tidewater.sandbox.ConnectorConfigs;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.SandboxOptions;
import io.tidewater.sandbox.kafka.SchemaRegistry;
import io.tidewater.sandbox.pipeline.Pipeline;
import io.tidewater.sandbox.process.Libraries;
import io.tidewater.sink.stream.Progress;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Stock Debezium into the sink, and the source's envelopes out, in JSON and in Avro. With {@code
 * -Pconfluent} the Avro converter is Confluent's.
 */
@Lane.Second
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EcosystemIT {
  private static final boolean CONFLUENT = Boolean.getBoolean("confluent");
  private static final String TABLE =
      """
      CREATE TABLE t (id INT PRIMARY KEY, n INT, tiny TINYINT, amount DECIMAL(12, 2), ratio DOUBLE, day DATE, moment DATETIME(6), coarse DATETIME,
        instant TIMESTAMP(3) NULL, yr YEAR, bits BIT(9), choice ENUM('a', 'b'), bytes VARBINARY(9), place GEOMETRY, words VARCHAR(20) %s)
      """;
  private static final String ROW =
      """
      REPLACE INTO t (id, n, tiny, amount, ratio, day, moment, coarse, instant, yr, bits, choice, bytes, place, words) VALUES (%1$s, %2$s, -%1$s, %2$s / 100, %2$s / 7e0,
        DATE '1969-01-01' + INTERVAL %2$s DAY, NOW(6), NOW(), NOW(3), 2000 + %1$s, %2$s, 'b', 0x00FF, ST_GeomFromText('POINT(%1$s 2)', 4326), IF(%2$s %% 3 = 0, NULL, 'é%2$s'))
      """;

  private final Closer servers = Closer.create();
  private Sandbox sandbox;
  private SchemaRegistry registry;

  @BeforeAll
  void start() throws IOException {
    Path folder = Path.of("target", "ecosystem").toAbsolutePath();
    registry = new SchemaRegistry(folder.resolve("registry"));
    servers.register(registry::close);
    sandbox =
        Sandbox.start(
            SharedSandbox.options("sandbox-ecosystem")
                .withCatalog(SandboxOptions.CatalogKind.PLAIN)
                .withPlugins(
                    List.of(
                        Libraries.plugin(
                            folder.resolve("debezium"),
                            "debezium-current",
                            List.of("io.debezium:debezium-connector-mysql:3.8.0.Final")),
                        Libraries.plugin(
                            folder.resolve("transforms"),
                            "iceberg-transforms",
                            List.of("org.apache.iceberg:iceberg-kafka-connect-transforms:1.12.0")),
                        CONFLUENT
                            ? Checkout.find().root().resolve("sandbox/confluent/target/plugin")
                            : SchemaRegistry.installConverter(folder.resolve("avro")))));
    servers.register(sandbox::close);
    registry.awaitReady();
  }

  @AfterAll
  void stop() throws IOException {
    servers.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "avro"})
  void stockDebeziumOnSixPartitionsAndTwoTasksEqualsMySql(String converter) {
    try (Pipeline pipeline =
        stock("stock", converter)
            .source("topic.creation.default.partitions", "6")
            .sink("tasks.max", "2")) {
      // Apicurio's converter always writes a column's default in place of NULL.
      pipeline.execute(
          TABLE.formatted(converter.equals("json") || CONFLUENT ? "DEFAULT 'none'" : "")
              + "; CREATE TABLE other (id INT PRIMARY KEY); INSERT INTO other VALUES (1)");
      Random random = new Random(1);
      write(pipeline, random, 40);
      pipeline.deploy();
      for (String step :
          List.of(
              "ALTER TABLE t ADD added INT NOT NULL DEFAULT 7 AFTER n",
              "TRUNCATE t",
              "ALTER TABLE t MODIFY n BIGINT")) {
        pipeline.awaitEqual();
        write(pipeline, random, 60);
        pipeline.execute(step);
        write(pipeline, random, 60);
        if (step.startsWith("TRUNCATE")) {
          sandbox.connect().restart(pipeline.sinkName());
        }
      }
      pipeline.awaitEqual();

      assertThat(sandbox.connect().status(pipeline.sinkName()).path("tasks")).hasSize(2);
      assertThat(
              Json.read(
                      Observed.table(pipeline, "t").properties().get(Progress.KEY), Progress.class)
                  .offsets())
          .hasSize(6);
      pipeline.discard();
    }
  }

  @Test
  void flattenedRowsAndBadRecordsAreTakenToo() {
    try (Pipeline pipeline =
        stock("flat", "json")
            .source("decimal.handling.mode", "string")
            .source("time.precision.mode", "connect")) {
      Map<String, Map<String, String>> flavours =
          Map.of(
              "bare", Map.of("transforms.t.type", "io.debezium.transforms.ExtractNewRecordState"),
              "marked",
                  Map.of(
                      "transforms.t.type",
                      "io.debezium.transforms.ExtractNewRecordState",
                      "transforms.t.delete.tombstone.handling.mode",
                      "rewrite"),
              "cdc",
                  Map.of(
                      "transforms.t.type",
                      "org.apache.iceberg.connect.transforms.DebeziumTransform"));
      pipeline.execute(TABLE.formatted(""));
      Random random = new Random(2);
      write(pipeline, random, 20);
      pipeline
          .sink("errors.tolerance", "all")
          .sink("errors.deadletterqueue.topic.name", "dead")
          .sink("errors.deadletterqueue.topic.replication.factor", "1")
          .deploy();
      flavours.forEach((name, settings) -> {
        Map<String, String> sink = new HashMap<>(pipeline.sinkConfig());
        sink.putAll(settings);
        sink.putAll(
            Map.of(
                "transforms",
                "t",
                "iceberg.tables",
                pipeline.database() + "." + name,
                "errors.tolerance",
                "none"));
        sandbox.connect().put(name, sink);
      });
      pipeline.await("the snapshot", () -> pipeline.table("t").isPresent());
      write(pipeline, random, 100);
      for (String name : flavours.keySet()) {
        awaitRows(pipeline, name);
        sandbox.connect().delete(name);
      }

      byte[] stray = "{\"schema\": {\"type\": \"string\"}, \"payload\": \"stray\"}".getBytes(UTF_8);
      new TableTopic(sandbox.broker(), pipeline, "t").append(List.of(stray));
      pipeline.execute(ROW.formatted(60, 1));
      awaitRows(pipeline, "t");
      assertThat(new TableTopic(sandbox.broker(), "dead").read(0)).containsExactly(stray);

      new TableTopic(sandbox.broker(), pipeline, "t")
          .append(List.of("{\"schema\": null, \"payload\": {\"op\": \"c\"}}".getBytes(UTF_8)));
      assertThat(pipeline.awaitFailure(pipeline.sinkName()))
          .contains("has no schemas", "schemas.enable");
      pipeline.discard();
    }
  }

  @Test
  void changesThatRetentionRemovedUnreadStopTheTable() {
    try (Pipeline pipeline = stock("expired", "json")) {
      pipeline.execute("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
      pipeline.deploy();
      pipeline.awaitEqual();
      sandbox.connect().stop(pipeline.sinkName());
      pipeline.execute("INSERT INTO t VALUES (2), (3), (4)");
      TableTopic topic = new TableTopic(sandbox.broker(), pipeline, "t");
      pipeline.await("the changes", () -> topic.end() == 4);
      topic.expire(3);
      sandbox.connect().resume(pipeline.sinkName());

      assertThat(pipeline.awaitFailure(pipeline.sinkName()))
          .contains("offsets 1 to 2 of partition 0 were removed before they were read");
      assertThat(Observed.rows(pipeline, "t", "id")).containsExactly("[1]");
      pipeline.discard();
    }
  }

  @Test
  void theSourcesEnvelopesInAvroAreExactAndReadableByOthers() throws IOException {
    try (Pipeline pipeline =
        Pipeline.fresh(sandbox, "envelopes")
            .source("record.format", "debezium")
            .converter(converter("avro"))
            .capture(List.of("t"))) {
      pipeline.execute(Files.readString(Path.of("src/test/resources/all-types.sql")));
      pipeline.deploy();
      pipeline.awaitEqual();
      sandbox.connect().restart(pipeline.sinkName());
      pipeline.execute(
          "ALTER TABLE t ADD `odd name` INT DEFAULT 3; UPDATE t SET id = 20, d = -0e0 WHERE id = 1;"
              + " UPDATE t SET tiny = 5 WHERE id = 2");
      pipeline.awaitEqual();

      ByteBuffer last =
          ByteBuffer.wrap(
              Iterables.getLast(
                  new TableTopic(sandbox.broker(), pipeline, "t")
                      .read(0).stream().filter(Objects::nonNull).toList()));
      assertThat(last.get()).as("Confluent's magic byte").isZero();
      String schema =
          Json.read(
                  Resources.toString(
                      URI.create(registry.confluentUrl() + "/schemas/ids/" + last.getInt()).toURL(),
                      UTF_8),
                  JsonNode.class)
              .path("schema")
              .asText();
      GenericRecord event =
          new GenericDatumReader<GenericRecord>(new org.apache.avro.Schema.Parser().parse(schema))
              .read(
                  null,
                  DecoderFactory.get()
                      .binaryDecoder(last.array(), last.position(), last.remaining(), null));
      assertThat(event.get("op")).hasToString("u");
      assertThat(((GenericRecord) event.get("before")).get("tiny")).isEqualTo(127);
      assertThat(((GenericRecord) event.get("after")).get("tiny")).isEqualTo(5);
      new Commands(sandbox, pipeline).expect(0, "status");
      pipeline.discard();
    }
  }

  @Test
  void theReadyConfigsPassValidation() throws IOException {
    for (String name : List.of("json-source", "json-sink")) {
      Map<String, String> config =
          ConnectorConfigs.read(
              Checkout.find().root().resolve("connect-config/ecosystem/" + name + ".json"));
      config.putAll(
          Maps.filterKeys(
              name.endsWith("sink") ? sandbox.sinkConfig() : sandbox.sourceConfig(),
              key -> key.matches("(database|schema\\.history|iceberg\\.catalog)\\..*")));
      config.put("name", name);
      config.remove("table.include.list");
      assertThat(sandbox.connect().validate(config)).as(name).isEmpty();
    }
  }

  private Pipeline stock(String label, String converter) {
    return Pipeline.fresh(sandbox, label)
        .stockSource()
        .converter(converter(converter))
        .source("poll.interval.ms", "50")
        .source("schema.name.adjustment.mode", "avro");
  }

  private Map<String, String> converter(String name) {
    if (name.equals("json")) {
      return Pipeline.JSON;
    }
    return CONFLUENT
        ? Map.of(
            "",
            "io.confluent.connect.avro.AvroConverter",
            ".schema.registry.url",
            registry.confluentUrl(),
            ".ignore.default.for.nullables",
            "true")
        : registry.converter();
  }

  private static void write(Pipeline pipeline, Random random, int statements) {
    for (int i = 0; i < statements; i++) {
      int id = random.nextInt(40);
      pipeline.execute(
          switch (random.nextInt(6)) {
            case 0 -> "DELETE FROM t WHERE id = " + id;
            case 1 -> "UPDATE IGNORE t SET id = %s WHERE id = %s".formatted(random.nextInt(40), id);
            case 2 -> "UPDATE t SET n = n + 1, words = NULL WHERE id > " + id;
            default -> ROW.formatted(id, random.nextInt(500));
          });
    }
    pipeline.execute(ROW.formatted(50, random.nextInt(500)));
  }

  private static void awaitRows(Pipeline pipeline, String table) {
    List<String> expected =
        pipeline
            .session()
            .strings(
                "SELECT CONCAT('[', id, ', ', n, ', ', amount, ', ', day, ', ', IFNULL(words,"
                    + " 'null'), ']') FROM t")
            .stream()
            .sorted()
            .toList();
    pipeline.await(
        table + " to equal " + expected,
        () -> Observed.rows(pipeline, table, "id", "n", "amount", "day", "words").equals(expected));
  }
}
