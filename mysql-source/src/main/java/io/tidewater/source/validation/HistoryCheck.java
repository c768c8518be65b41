package io.tidewater.source.validation;

import static io.tidewater.source.config.SourceConfig.HISTORY;
import static io.tidewater.source.config.SourceConfig.HISTORY_SERVERS;
import static io.tidewater.source.config.SourceConfig.HISTORY_TOPIC;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import io.tidewater.checks.Review;
import io.tidewater.format.Finding;
import io.tidewater.source.config.SourceConfig;
import io.tidewater.source.journal.KafkaJournal;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Whether the history's clients reach their brokers, and may see or make their topic. */
final class HistoryCheck {
  private HistoryCheck() {}

  /** With the settings of the {@code producer} or the {@code consumer}. */
  static List<Finding> run(SourceConfig config, String kind) {
    Map<String, Object> settings = new HashMap<>(config.historyClient(kind));
    String servers = String.valueOf(settings.get("bootstrap.servers"));
    int patience = (int) Review.PATIENCE.toMillis();
    settings.putAll(Map.of("request.timeout.ms", patience, "default.api.timeout.ms", patience));
    try {
      checkOneListens(servers);
    } catch (IOException e) {
      return error(
          HISTORY_SERVERS,
          "No broker answers at %s (%s). Give host:port of the brokers, as in the workers' bootstrap.servers"
              .formatted(servers, e));
    }
    Admin admin = null;
    try {
      admin = Admin.create(settings);
      checkTopic(admin, config.historyTopic(), kind.equals("producer"));
      return List.of();
    } catch (ExecutionException | KafkaException e) {
      return explain(Throwables.getRootCause(e), config.historyTopic(), servers, kind);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } finally {
      if (admin != null) {
        admin.close(Duration.ZERO);
      }
    }
  }

  /** Kafka's client would try until its timeout, and then not say why it failed. */
  private static void checkOneListens(String servers) throws IOException {
    List<String> addresses = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(servers);
    IOException failure = new IOException("The list is empty");
    for (String address : addresses) {
      try (Socket socket = new Socket()) {
        HostAndPort broker = HostAndPort.fromString(address.replaceFirst("^[\\w.%-]*://", ""));
        socket.connect(
            new InetSocketAddress(broker.getHost(), broker.getPort()),
            (int) Math.max(1000, Review.PATIENCE.toMillis() / addresses.size()));
        return;
      } catch (IllegalArgumentException | IllegalStateException e) {
        throw new IOException(address + " is not host:port", e);
      } catch (IOException e) {
        failure = e;
      }
    }
    throw failure;
  }

  private static void checkTopic(Admin admin, String topic, boolean makesIt)
      throws ExecutionException, InterruptedException {
    try {
      admin.describeTopics(List.of(topic)).allTopicNames().get();
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
        throw e;
      }
      if (makesIt) {
        admin
            .createTopics(
                List.of(KafkaJournal.newTopic(topic)), new CreateTopicsOptions().validateOnly(true))
            .all()
            .get();
      }
    }
  }

  private static List<Finding> explain(Throwable fault, String topic, String servers, String kind) {
    if (fault instanceof TopicExistsException) {
      return List.of();
    }
    if (fault instanceof InvalidTopicException) {
      return error(
          HISTORY_TOPIC,
          "Kafka refuses the name "
              + topic
              + ". Use letters, digits, dots, hyphens and underscores");
    }
    if (fault instanceof AuthorizationException
        || fault instanceof PolicyViolationException
        || fault instanceof InvalidReplicationFactorException) {
      return error(
          HISTORY_TOPIC,
          "The history's %s cannot see or make the topic %s (%s). Allow it Describe, Read, Write and Create there, or make it with one partition and cleanup.policy=compact"
              .formatted(kind, topic, fault.getMessage()));
    }
    return error(
        HISTORY_SERVERS,
        "The history's %1$s cannot use the brokers at %2$s (%3$s). Check their advertised.listeners, and give the workers' security.protocol, sasl.* and ssl.* settings as %4$sproducer.* and %4$sconsumer.*"
            .formatted(kind, servers, fault.getMessage(), HISTORY));
  }

  private static List<Finding> error(String setting, String message) {
    return List.of(Finding.error(setting, message));
  }
}
