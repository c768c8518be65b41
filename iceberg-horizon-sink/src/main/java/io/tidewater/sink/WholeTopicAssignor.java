package io.tidewater.sink;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupSubscription;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.TopicPartition;

/**
 * Gives all partitions of a topic to one task, since a table has one writer. A topic stays where it
 * is unless that is needed for balance.
 */
public final class WholeTopicAssignor implements ConsumerPartitionAssignor {
  @Override
  public String name() {
    return "tidewater-whole-topic";
  }

  @Override
  public List<RebalanceProtocol> supportedProtocols() {
    return List.of(RebalanceProtocol.COOPERATIVE, RebalanceProtocol.EAGER);
  }

  @Override
  public GroupAssignment assign(Cluster cluster, GroupSubscription group) {
    Map<String, Subscription> members = new TreeMap<>(group.groupSubscription());
    SetMultimap<String, String> wanting = TreeMultimap.create();
    SetMultimap<String, String> owners = TreeMultimap.create();
    members.forEach((member, subscription) -> {
      subscription.topics().stream()
          .filter(cluster.topics()::contains)
          .forEach(topic -> wanting.put(topic, member));
      subscription.ownedPartitions().forEach(partition -> owners.put(partition.topic(), member));
    });
    int share = IntMath.divide(wanting.keySet().size(), members.size(), RoundingMode.CEILING);
    SetMultimap<String, String> topics = HashMultimap.create();
    List<String> homeless = new ArrayList<>();
    for (String topic : wanting.keySet()) {
      owners.get(topic).stream()
          .filter(owner -> wanting.containsEntry(topic, owner) && topics.get(owner).size() < share)
          .findFirst()
          .ifPresentOrElse(owner -> topics.put(owner, topic), () -> homeless.add(topic));
    }
    for (String topic : homeless) {
      topics.put(
          Collections.min(
              wanting.get(topic), Comparator.comparingInt(member -> topics.get(member).size())),
          topic);
    }
    // A topic that moves goes to no one until its owners have given it up, which starts another
    // round.
    return new GroupAssignment(
        Maps.toMap(
            members.keySet(),
            member ->
                new Assignment(
                    topics.get(member).stream()
                        .filter(topic -> Set.of(member).containsAll(owners.get(topic)))
                        .flatMap(topic -> cluster.partitionsForTopic(topic).stream())
                        .map(partition ->
                            new TopicPartition(partition.topic(), partition.partition()))
                        .toList())));
  }
}
