package io.tidewater.source;

import static java.util.Objects.requireNonNull;

import io.tidewater.format.ReplicationException;
import io.tidewater.source.mysql.MySqlServer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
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
    Map<String, ConfigValue> values = new LinkedHashMap<>(config().validateAll(candidate));
    if (values.values().stream().allMatch(value -> value.errorMessages().isEmpty())) {
      SourceConfig config = new SourceConfig(candidate);
      Map<String, String> problems = config.problems();
      if (problems.isEmpty()) {
        try {
          new MySqlServer(config.debezium()).close();
        } catch (ReplicationException | IllegalStateException e) {
          problems.put(SourceConfig.HOSTNAME, String.valueOf(e.getMessage()));
        }
      }
      // Connect shows only the errors of settings that the definition has.
      problems.forEach(
          (name, problem) ->
              requireNonNull(values.getOrDefault(name, values.get(SourceConfig.HOSTNAME)))
                  .addErrorMessage(name + ": " + problem));
    }
    return new Config(List.copyOf(values.values()));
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
