package io.tidewater.sink;

import java.util.function.Supplier;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.Gauge;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.common.metrics.KafkaMetricsContext;
import org.apache.kafka.common.metrics.Metrics;

/** Shows each of a task's tables over JMX. */
final class TableMetrics implements AutoCloseable {
  private final Metrics registry = new Metrics();
  private final String connector;

  TableMetrics(String connector) {
    this.connector = connector;
    JmxReporter jmx = new JmxReporter();
    jmx.contextChange(new KafkaMetricsContext("io.tidewater"));
    registry.addReporter(jmx);
  }

  void add(String topic, Supplier<String> state) {
    registry.addMetricIfAbsent(state(topic), null, (Gauge<String>) (config, now) -> state.get());
  }

  void remove(String topic) {
    registry.removeMetric(state(topic));
  }

  private MetricName state(String topic) {
    return registry.metricName(
        "state", "sink-table", "running, paused or failed", "connector", connector, "topic", topic);
  }

  @Override
  public void close() {
    registry.close();
  }
}
