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
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** Stock Debezium into Apache's Iceberg sink, which appends a row for each change. */
final class Peer implements Contender {
  private static final String SOURCE = "peer-source";
  private static final String SINK = "peer-sink";
  private static final TableIdentifier TABLE = TableIdentifier.of("peer", "changes");

  private final Sandbox sandbox;
  private final Pipeline pipeline;
  private final String table;
  private long expected;

  Peer(Sandbox sandbox, Pipeline pipeline, String table) {
    this.sandbox = sandbox;
    this.pipeline = pipeline;
    this.table = pipeline.database() + "." + table;
  }

  @Override
  public void copy(long rows) {
    Map<String, String> source =
        settings(SOURCE, sandbox.sourceConfig(), "database.", "schema.history.");
    // Its snapshot takes locks, which Tidewater's user may not.
    source.put("database.user", MySqlServer.ADMIN);
    source.put("database.password", "");
    source.put("table.include.list", table);
    Map<String, String> sink =
        settings(SINK, sandbox.sinkConfig(), "iceberg.catalog.", "consumer.override.metadata.");
    sink.put("topics", topicPrefix() + table);
    sink.put("iceberg.kafka.bootstrap.servers", sandbox.broker().address());
    sandbox.connect().put(SOURCE, source);
    sandbox.connect().put(SINK, sink);
    await(rows);
  }

  @Override
  public void stopSource() {
    sandbox.connect().stop(SOURCE);
  }

  @Override
  public void catchUp(long changes) {
    sandbox.connect().resume(SOURCE);
    await(changes);
  }

  @Override
  public String topicPrefix() {
    return "peer.";
  }

  private void await(long more) {
    expected += more;
    AtomicLong polls = new AtomicLong();
    Finish.await(
        pipeline,
        () -> {
          if (polls.incrementAndGet() % 30 == 0) {
            Optional<String> failure =
                sandbox.connect().failure(SOURCE).or(() -> sandbox.connect().failure(SINK));
            checkState(failure.isEmpty(), "The peer failed: %s", failure);
          }
          return committedRows() >= expected;
        });
    checkState(
        committedRows() == expected, "The peer wrote %s rows, not %s", committedRows(), expected);
  }

  private long committedRows() {
    try {
      Snapshot snapshot = sandbox.catalog().loadTable(TABLE).currentSnapshot();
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
