package io.tidewater.sink;

import io.tidewater.checks.Verdict;
import io.tidewater.sink.config.SinkConfig;
import io.tidewater.sink.validation.SinkChecks;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkConnector;

/** Writes the source's topics, or a stock connector's, to Iceberg tables, one writer a table. */
public final class IcebergHorizonSinkConnector extends SinkConnector {
  private Map<String, String> settings = Map.of();

  @Override
  public String version() {
    return Objects.requireNonNullElse(
        getClass().getPackage().getImplementationVersion(), "unknown");
  }

  @Override
  public ConfigDef config() {
    return SinkConfig.DEFINITION;
  }

  @Override
  public Config validate(Map<String, String> candidate) {
    return Verdict.of(config(), candidate, SinkChecks.run(candidate));
  }

  @Override
  public void start(Map<String, String> settings) {
    this.settings = new HashMap<>(settings);
  }

  @Override
  public Class<? extends Task> taskClass() {
    return IcebergSinkTask.class;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    return Collections.nCopies(SinkConfig.maySplitTopics(settings) ? 1 : maxTasks, settings);
  }

  @Override
  public void stop() {}
}
