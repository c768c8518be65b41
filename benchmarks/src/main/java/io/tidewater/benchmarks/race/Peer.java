package io.tidewater.benchmarks.race;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.io.Resources;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** Stock Debezium into Apache's Iceberg sink, which appends a row for each change. */
final class Peer implements Contender {
  private final String name;
  private final String sourceName;
  private final String sinkName;

  private final Sandbox sandbox;

  private final String table;
  private long expected;

  /** The name is that of its topics' prefix and its namespace. */
  Peer(String name, Sandbox sandbox, Pipeline pipeline, String table) {
    this.name = name;
    this.sourceName = name + "-source";
    this.sinkName = name + "-sink";
    this.sandbox = sandbox;

    this.table = pipeline.database() + "." + table;
  }

  @Override
  public void copy(long rows) {
    startSource(Map.of());
    append(rows, topicPrefix() + table, Map.of());
  }

  void startSource(Map<String, String> overrides) {
    Map<String, String> source =
        settings("peer-source", sandbox.sourceConfig(), "database.", "schema.history.");
    // Its snapshot takes locks, which Tidewater's user may not.
    source.put("database.user", MySqlServer.ADMIN);
    source.put("database.password", "");
    source.put("table.include.list", table);
    source.put("topic.prefix", name);
    source.put("schema.history.internal.kafka.topic", name + "-history");
    source.putAll(overrides);
    sandbox.connect().put(sourceName, source);
  }

  /** Deploys the sink, and returns once it has committed that many rows. */
  void append(long rows, String topic, Map<String, String> overrides) {
    Map<String, String> sink =
        settings(
            "peer-sink", sandbox.sinkConfig(), "iceberg.catalog.", "consumer.override.metadata.");
    sink.put("iceberg.tables", name + ".changes");
    sink.put("topics", topic);
    sink.put("iceberg.kafka.bootstrap.servers", sandbox.broker().address());
    sink.putAll(overrides);
    sandbox.connect().put(sinkName, sink);
    await(rows);
  }

  @Override
  public void stopSource() {
    sandbox.connect().stop(sourceName);
  }

  @Override
  public void catchUp(long changes) {
    sandbox.connect().resume(sourceName);
    await(changes);
  }

  @Override
  public String topicPrefix() {
    return name + ".";
  }

  void remove() {
    Stream.of(sourceName, sinkName)
        .filter(connector -> !sandbox.connect().status(connector).isMissingNode())
        .forEach(sandbox.connect()::delete);
  }

  private void await(long more) {
    expected += more;
    Finish.await(sandbox, List.of(sourceName, sinkName), () -> committedRows() >= expected);
    checkState(
        committedRows() == expected, "The peer wrote %s rows, not %s", committedRows(), expected);
  }

  private long committedRows() {
    try {
      Snapshot snapshot =
          sandbox.catalog().loadTable(TableIdentifier.of(name, "changes")).currentSnapshot();
      return snapshot == null
          ? 0
          : Long.parseLong(
              snapshot.summary().getOrDefault(SnapshotSummary.TOTAL_RECORDS_PROP, "0"));
    } catch (NoSuchTableException e) {
      return 0;
    }
  }

  /** Its own settings, and those of ours that start with one of the prefixes. */
  private static Map<String, String> settings(
      String name, Map<String, String> ours, String... prefixes) {
    Properties own = new Properties();
    try (InputStream in = Resources.getResource(Peer.class, name + ".properties").openStream()) {
      own.load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, String> settings = new HashMap<>(ours);
    settings.keySet().removeIf(key -> Arrays.stream(prefixes).noneMatch(key::startsWith));
    own.stringPropertyNames().forEach(key -> settings.put(key, own.getProperty(key)));
    return settings;
  }
}
