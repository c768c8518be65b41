package io.tidewater.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class IcebergSinkTaskTest {
  private static final TopicPartition TOPIC = new TopicPartition("p.db.t", 0);

  private final Set<Object> paused = new HashSet<>();
  private final IcebergSinkTask task = new IcebergSinkTask();

  @BeforeEach
  void start() {
    task.initialize(
        (SinkTaskContext)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {SinkTaskContext.class},
                (proxy, method, arguments) -> {
                  if (method.getName().equals("resume")) {
                    paused.removeAll(List.of((Object[]) arguments[0]));
                  }
                  return null;
                }));
    task.start(
        Map.of("iceberg.catalog.catalog-impl", " org.apache.iceberg.inmemory.InMemoryCatalog "));
  }

  @AfterEach
  void stop() {
    task.stop();
  }

  @Test
  void aTopicThatWasPausedBeforeARebalanceFlowsWhenItReturns() {
    paused.add(TOPIC);
    task.open(List.of(TOPIC));

    assertThat(paused).isEmpty();
  }

  @Test
  void aWrongConverterIsNamedAndTheValueIsNot() {
    SinkRecord record = new SinkRecord(TOPIC.topic(), 0, null, null, null, "secret", 0);

    assertThatThrownBy(() -> task.put(List.of(record)))
        .hasMessageContainingAll("p.db.t", "ByteArrayConverter")
        .hasMessageNotContaining("secret");
  }
}
