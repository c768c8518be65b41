package io.tidewater.source;

import io.tidewater.checks.Verdict;
import io.tidewater.source.config.SourceConfig;
import io.tidewater.source.validation.SourceChecks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceConnector;

/** Sends MySQL's tables and their changes to Kafka, one topic a table. */
public final class MySqlSourceConnector extends SourceConnector {
  private Map<String, String> settings = Map.of();

  @Override
  public String version() {
    return Objects.requireNonNullElse(
        getClass().getPackage().getImplementationVersion(), "unknown");
  }

  @Override
  public ConfigDef config() {
    return SourceConfig.DEFINITION;
  }

  @Override
  public Config validate(Map<String, String> candidate) {
    return Verdict.of(config(), candidate, SourceChecks.run(candidate));
  }

  @Override
  public void start(Map<String, String> settings) {
    this.settings = new HashMap<>(settings);
  }

  @Override
  public Class<? extends Task> taskClass() {
    return MySqlSourceTask.class;
  }

  /** There is one binlog, so there is one task. */
  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    return List.of(settings);
  }

  @Override
  public boolean alterOffsets(
      Map<String, String> config, Map<Map<String, ?>, Map<String, ?>> offsets) {
    if (offsets.values().stream().anyMatch(Objects::nonNull)) {
      throw new ConnectException(
          "Cannot move the offset: changes would be lost. Reset it, or use recopy.tables.");
    }
    return true;
  }

  @Override
  public void stop() {}
}
