package io.tidewater.sandbox;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.io.Closer;
import io.tidewater.sandbox.SandboxDirectory.Log;
import io.tidewater.sandbox.catalog.CatalogServer;
import io.tidewater.sandbox.catalog.Minio;
import io.tidewater.sandbox.catalog.Warehouse;
import io.tidewater.sandbox.horizon.Horizon;
import io.tidewater.sandbox.kafka.Broker;
import io.tidewater.sandbox.kafka.ConnectClient;
import io.tidewater.sandbox.kafka.KafkaJvm;
import io.tidewater.sandbox.kafka.PluginPath;
import io.tidewater.sandbox.kafka.Worker;
import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.process.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.rest.RESTCatalog;
import org.jspecify.annotations.Nullable;

/** The running stack. Each start begins with no data; closing it ends every server. */
public final class Sandbox implements AutoCloseable {
  private final SandboxOptions options;
  private final Closer servers;
  private final SandboxDirectory directory;
  private final MySqlServer mysql;
  private final KafkaJvm workerJvm;
  private final Broker broker;
  private final Worker worker;
  private final CatalogServer catalogServer;
  private final @Nullable Horizon horizon;
  private final RESTCatalog catalog;
  private final Map<String, String> sourceConfig;
  private final Map<String, String> sinkConfig;

  /** Starts all servers, and writes sandbox.json once they are ready. */
  public static Sandbox start(SandboxOptions options) throws IOException {
    Closer servers = Closer.create();
    try {
      return new Sandbox(options, servers);
    } catch (IOException | RuntimeException e) {
      try (servers) {
        throw e;
      }
    }
  }

  // Servers that do not depend on each other are launched before any of them is waited for.
  private Sandbox(SandboxOptions options, Closer servers) throws IOException {
    this.options = options;
    this.servers = servers;
    Checkout checkout = Checkout.find();
    directory = own(new SandboxDirectory(options.directory()));
    Path data = directory.data();

    KafkaJvm jvm =
        KafkaJvm.of(checkout.kafkaClasspath(), checkout.workerMain(), data.resolve("config"));
    broker = own(new Broker(jvm, data.resolve("kafka"), directory.log(Log.BROKER)));
    PluginPath.fill(data.resolve("plugins"), checkout.pluginZips(), options.plugins());
    workerJvm = jvm.forWorker(options.worker());
    broker.awaitReady();
    worker = newWorker(directory.workerTemporary(), Log.WORKER);
    mysql =
        own(
            MySqlServer.start(
                options.mysqlVersion(),
                options.gtids(),
                data.resolve("mysql"),
                directory.log(Log.MYSQL)));
    Warehouse warehouse =
        switch (options.storage()) {
          case FILE -> Warehouse.local(data.resolve("warehouse"));
          case S3 ->
              own(new Minio(data.resolve("minio"), directory.log(Log.MINIO))).createWarehouse();
        };
    catalogServer = own(new CatalogServer(data.resolve("catalog.db"), warehouse));
    horizon =
        options.catalog() == SandboxOptions.CatalogKind.HORIZON
            ? own(new Horizon(catalogServer, options.latency()))
            : null;
    catalog = own(catalogServer.newClient());
    worker.awaitReady();

    sourceConfig = ConnectorConfigs.source(checkout, mysql, broker);
    sinkConfig =
        horizon == null
            ? ConnectorConfigs.plainSink(checkout, catalogProperties())
            : ConnectorConfigs.horizonSink(checkout, horizon);
    directory.describe(description());
  }

  private Worker newWorker(Path temporary, Log log) throws IOException {
    return own(
        new Worker(
            workerJvm,
            options.worker(),
            broker.address(),
            directory.data().resolve("plugins"),
            options.workerOptions(),
            temporary,
            directory.log(log)));
  }

  private <T extends AutoCloseable> T own(T server) {
    servers.register(() -> {
      try {
        server.close();
      } catch (Exception e) {
        throw new IOException("Cannot stop " + server, e);
      }
    });
    return server;
  }

  private Map<String, Object> description() {
    Map<String, Object> description = new LinkedHashMap<>();
    description.put(
        "mysql",
        new TreeMap<>(
            Map.of(
                "host",
                Loopback.HOST,
                "port",
                mysql.port(),
                "user",
                MySqlServer.ADMIN,
                "password",
                "")));
    description.put("kafka", broker.address());
    description.put("connect", connect().url());
    description.put("catalog", catalogProperties());
    description.put("source", sourceConfig);
    description.put("sink", sinkConfig);
    return description;
  }

  public SandboxOptions options() {
    return options;
  }

  /** The path of sandbox.json. */
  public Path descriptionFile() {
    return directory.description();
  }

  public MySqlServer mysql() {
    return mysql;
  }

  public Broker broker() {
    return broker;
  }

  public Worker worker() {
    return worker;
  }

  /** Starts a second worker of the same cluster, with its own disk. Closing it kills it. */
  public synchronized Worker startSecondWorker() throws IOException {
    checkState(!options.worker().standalone(), "Cannot add a worker to a standalone one");
    Worker second = newWorker(Files.createTempDirectory(directory.data(), "worker"), Log.WORKER2);
    second.awaitReady();
    return second;
  }

  /** The double of Horizon. */
  public Horizon horizon() {
    if (horizon == null) {
      throw new IllegalStateException("Cannot use the double of Horizon: the catalog is plain");
    }
    return horizon;
  }

  public ConnectClient connect() {
    return worker.client();
  }

  /**
   * A client of the REST catalog, shared and closed with the sandbox. It goes round the double of
   * Horizon, as Snowflake's own work does: it is not counted, paced, refused or struck by faults.
   */
  public RESTCatalog catalog() {
    return catalog;
  }

  /** What another client of the catalog needs. */
  public Map<String, String> catalogProperties() {
    return horizon == null
        ? directCatalogProperties()
        : horizon.clientProperties(horizon.defaultUser());
  }

  /** What another client needs to go round the double of Horizon, as {@link #catalog} does. */
  public Map<String, String> directCatalogProperties() {
    return catalogServer.clientProperties();
  }

  /** A whole working config of the source, without a name. */
  public Map<String, String> sourceConfig() {
    return sourceConfig;
  }

  /** A whole working config of the sink, without a name. */
  public Map<String, String> sinkConfig() {
    return sinkConfig;
  }

  @Override
  public synchronized void close() throws IOException {
    servers.close();
  }
}
