package io.tidewater.sink;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupSubscription;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class WholeTopicAssignorTest {
  private static final List<String> TOPICS = List.of("a", "b", "c");
  private static final Cluster CLUSTER =
      new Cluster(
          "",
          List.of(),
          TOPICS.stream()
              .flatMap(topic ->
                  IntStream.range(0, 6)
                      .mapToObj(number -> new PartitionInfo(topic, number, null, null, null)))
              .toList(),
          Set.of(),
          Set.of());

  @Test
  void aTopicMovesWholeAndOnlyOnceItsOwnerHasLetGo() {
    Map<String, List<TopicPartition>> owned = round(Map.of("one", List.of()));
    assertThat(owned.get("one")).hasSize(18);

    owned = round(Map.of("one", owned.get("one"), "two", List.of()));
    assertThat(owned.get("one")).hasSize(12);
    assertThat(owned.get("two")).isEmpty();

    owned = round(owned);
    assertThat(owned.get("two")).hasSize(6).extracting(TopicPartition::topic).containsOnly("c");
    assertThat(round(owned)).isEqualTo(owned);
  }

  private static Map<String, List<TopicPartition>> round(Map<String, List<TopicPartition>> owned) {
    return Map.copyOf(
        Maps.transformValues(
            new WholeTopicAssignor()
                .assign(
                    CLUSTER,
                    new GroupSubscription(
                        Maps.transformValues(
                            owned, partitions -> new Subscription(TOPICS, null, partitions))))
                .groupAssignment(),
            assignment -> assignment.partitions()));
  }
}
