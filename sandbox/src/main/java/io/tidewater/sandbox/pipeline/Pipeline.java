package io.tidewater.sandbox.pipeline;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.UncheckedExecutionException;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.compare.Oracle;
import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.mysql.Session;
import io.tidewater.sandbox.process.Await;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;

/** A new database with its own source and sink. Many can share a sandbox, each on one thread. */
public final class Pipeline implements AutoCloseable {
  /** For {@link #converter}: JSON with schemas, in which NULL stays NULL. */
  public static final Map<String, String> JSON =
      Map.of(
          "", "org.apache.kafka.connect.json.JsonConverter", ".replace.null.with.default", "false");

  private final Sandbox sandbox;
  private final String database;
  private final Map<String, String> source;
  private final Map<String, String> sink;
  private final List<String> deployed = new ArrayList<>();
  private Session session;
  private Oracle oracle;
  private List<String> captured = List.of();
  private Duration patience = Duration.ofSeconds(90);
  private UnaryOperator<String> rename = UnaryOperator.identity();
  private String lastUnequal = "";

  /** A pipeline that commits every second, on a database whose name starts with {@code label}. */
  public static Pipeline fresh(Sandbox sandbox, String label) {
    return fresh(sandbox, sandbox.mysql(), label);
  }

  /** The same, with the database on another server than the sandbox's. */
  public static Pipeline fresh(Sandbox sandbox, MySqlServer mysql, String label) {
    String suffix = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    return new Pipeline(sandbox, mysql, label + "_" + suffix).sink("commit.interval.ms", "1000");
  }

  /**
   * A pipeline with default settings. The name is also the topic prefix, so it must be a plain one.
   */
  public Pipeline(Sandbox sandbox, String database) {
    this(sandbox, sandbox.mysql(), database);
  }

  private Pipeline(Sandbox sandbox, MySqlServer mysql, String database) {
    checkArgument(database.matches("\\w+"), "Cannot use '%s' as a topic prefix", database);
    this.sandbox = sandbox;
    this.database = database;
    this.session = mysql.session();
    this.oracle = new Oracle(mysql, sandbox.catalog());
    this.source = new HashMap<>(sandbox.sourceConfig());
    this.sink = new HashMap<>(sandbox.sinkConfig());
    session.execute("CREATE DATABASE %1$s; USE %1$s".formatted(Session.quote(database)));
    source.put("database.port", Integer.toString(mysql.port()));
    source.put("database.password", mysql.replicationPassword());
    source.put("topic.prefix", database);
    source.put("table.include.list", database + "\\..*");
    sink.put("topics.regex", database + "\\." + database + "\\..*");
  }

  /** Runs statements and comparisons on a server that has restarted, or has taken over. */
  public void reconnect(MySqlServer mysql) {
    session.close();
    oracle.close();
    session = mysql.session();
    oracle = new Oracle(mysql, sandbox.catalog());
    session.execute("USE " + Session.quote(database));
  }

  public String database() {
    return database;
  }

  public String sourceName() {
    return database + "-source";
  }

  public String sinkName() {
    return database + "-sink";
  }

  public Map<String, String> sourceConfig() {
    return Map.copyOf(source);
  }

  public Map<String, String> sinkConfig() {
    return Map.copyOf(sink);
  }

  /** Overrides a setting of the source, from the next {@link #deploy} on. */
  public Pipeline source(String key, String value) {
    source.put(key, value);
    return this;
  }

  /** Overrides a setting of the sink, from the next {@link #deploy} on. */
  public Pipeline sink(String key, String value) {
    sink.put(key, value);
    return this;
  }

  /** Has both connectors use a converter for rows, given by the ends of its settings' names. */
  public Pipeline converter(Map<String, String> converter) {
    for (String side : List.of("key.converter", "value.converter")) {
      converter.forEach((end, value) -> source(side + end, value).sink(side + end, value));
    }
    return sink(
        "consumer.override.partition.assignment.strategy", "io.tidewater.sink.WholeTopicAssignor");
  }

  /** Has Debezium's own connector take the source's place. The sandbox must have its plugin. */
  public Pipeline stockSource() {
    // Its snapshot takes locks, which Tidewater's user may not.
    return source("connector.class", "io.debezium.connector.mysql.MySqlConnector")
        .source("database.user", MySqlServer.ADMIN)
        .source("database.password", "")
        .source(
            "database.server.id",
            Integer.toString(ThreadLocalRandom.current().nextInt(1 << 20, 1 << 30)))
        .source("include.schema.changes", "false")
        .source("skipped.operations", "none")
        .source("schema.history.internal.store.only.captured.tables.ddl", "true")
        .source("schema.history.internal.kafka.topic", database + "-history");
  }

  /** Replaces all settings of the sink, from the next {@link #deploy} on. */
  public Pipeline replaceSink(Map<String, String> settings) {
    sink.clear();
    sink.putAll(settings);
    return this;
  }

  /** Captures and compares these tables only, from the next {@link #deploy} on. */
  public Pipeline capture(List<String> tables) {
    captured = List.copyOf(tables);
    return source(
        "table.include.list",
        tables.stream()
            .map(table -> database + "\\." + Pattern.quote(table))
            .collect(joining(",")));
  }

  /** Asks for upper-case names from the next {@link #deploy} on, and expects them. */
  public Pipeline upperCase() {
    rename = name -> name.toUpperCase(Locale.ROOT);
    return sink("iceberg.names.case", "upper");
  }

  /** Sets how long each wait may take. */
  public Pipeline patience(Duration limit) {
    patience = limit;
    return this;
  }

  /** The session in which {@link #execute} runs. It uses the pipeline's database. */
  public Session session() {
    return session;
  }

  /** Runs one or more statements, and returns how many rows they changed. */
  public long execute(String sql) {
    return session.execute(sql);
  }

  /** Creates both connectors, or updates their configs. */
  public void deploy() {
    put(sourceName(), source);
    deploySink();
  }

  public void deploySink() {
    put(sinkName(), sink);
  }

  /**
   * Takes their topics from the sink's tasks, as the broker does when their sessions end. They go
   * on running, and join their group again.
   */
  public void evictSink() {
    try (Admin admin = sandbox.broker().admin()) {
      Await.untilSolved(patience, () -> tryToEvict(admin));
    }
  }

  // It fails while the group is empty or its members are changing.
  private Optional<String> tryToEvict(Admin admin) {
    try {
      Futures.getUnchecked(
          admin
              .removeMembersFromConsumerGroup(
                  "connect-" + sinkName(), new RemoveMembersFromConsumerGroupOptions())
              .all());
      return Optional.empty();
    } catch (UncheckedExecutionException e) {
      return Optional.of("evicting " + sinkName() + ": " + e.getMessage());
    }
  }

  private void put(String connector, Map<String, String> config) {
    sandbox.connect().put(connector, config);
    if (!deployed.contains(connector)) {
      deployed.add(connector);
    }
  }

  public void stopSource() {
    // Stopping a connector erases the failure of its task.
    checkRunning();
    sandbox.connect().stop(sourceName());
  }

  public void resumeSource() {
    sandbox.connect().resume(sourceName());
  }

  /** The Iceberg table as it is now, if it exists. */
  public Optional<Table> table(String name) {
    try {
      return Optional.of(
          sandbox
              .catalog()
              .loadTable(
                  TableIdentifier.of(Namespace.of(rename.apply(database)), rename.apply(name))));
    } catch (NoSuchTableException e) {
      return Optional.empty();
    }
  }

  /** How one of the captured tables differs from MySQL's now, if any does. */
  public Optional<String> difference() {
    List<String> tables = new ArrayList<>(captured.isEmpty() ? session.tables(database) : captured);
    // While waiting, the table that differed last time most likely still does.
    tables.sort(Comparator.comparing(table -> !table.equals(lastUnequal)));
    for (String table : tables) {
      Optional<String> difference = oracle.difference(database, table, rename);
      if (difference.isPresent()) {
        lastUnequal = table;
        return difference;
      }
    }
    return Optional.empty();
  }

  /** Waits until every captured table is equal. Fails at once, with its trace, if a task fails. */
  public void awaitEqual() {
    awaitSolved(this::difference);
  }

  /** Waits for a condition. Fails at once, with its trace, if a task fails. */
  public void await(String what, BooleanSupplier condition) {
    awaitSolved(
        () -> condition.getAsBoolean() ? Optional.empty() : Optional.of("waiting for " + what));
  }

  /** Waits until the connector or one of its tasks fails, and returns the trace. */
  public String awaitFailure(String connector) {
    Await.until(
        connector + " to fail", patience, () -> sandbox.connect().failure(connector).isPresent());
    return sandbox.connect().failure(connector).orElseThrow();
  }

  private void awaitSolved(Supplier<Optional<String>> problem) {
    Await.untilSolved(
        patience,
        () -> {
          checkRunning();
          return problem.get().map(found -> found + " (in " + database + ")");
        });
  }

  private void checkRunning() {
    for (String connector : deployed) {
      sandbox
          .connect()
          .failure(connector)
          .ifPresent(trace -> {
            throw new IllegalStateException(connector + " failed: " + trace);
          });
    }
  }

  /**
   * Removes the connectors, the database and the topics, so that they do not slow later pipelines.
   */
  public void discard() {
    // A task that is still running would make its topics again.
    deployed.forEach(sandbox.connect()::stop);
    undeploy();
    session.execute("DROP DATABASE " + Session.quote(database));
    sandbox
        .broker()
        .deleteTopics(topic -> Splitter.onPattern("[.-]").splitToList(topic).contains(database));
  }

  private void undeploy() {
    deployed.forEach(sandbox.connect()::delete);
    deployed.clear();
  }

  /** Removes the connectors. The data stays, to be looked at. */
  @Override
  public void close() {
    try {
      undeploy();
    } finally {
      session.close();
      oracle.close();
    }
  }
}
