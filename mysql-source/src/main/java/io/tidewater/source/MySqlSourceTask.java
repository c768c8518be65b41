package io.tidewater.source;

import static java.util.Objects.requireNonNull;

import io.tidewater.format.ReplicationException;
import io.tidewater.source.journal.Checkpoint;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands a run's records to Connect, and after a fault starts a new run from the stored offset. */
public final class MySqlSourceTask extends SourceTask {
  private static final Logger LOG = LoggerFactory.getLogger(MySqlSourceTask.class);
  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(2);
  private static final Duration RECOVERED_AFTER = Duration.ofMinutes(1);

  private @Nullable SourceConfig config;
  private @Nullable SourceRun run;
  private Instant runStarted = Instant.MIN;
  private Instant nextRun = Instant.MIN;
  private @Nullable Instant failingSince;

  @Override
  public String version() {
    return new MySqlSourceConnector().version();
  }

  @Override
  public void start(Map<String, String> settings) {
    config = new SourceConfig(settings);
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    SourceConfig settings = requireNonNull(config);
    // A new prefix means new topics, which must start with new copies.
    Map<String, String> partition = Map.of("server", settings.topicPrefix());
    try {
      if (run == null) {
        if (Instant.now().isBefore(nextRun)) {
          Thread.sleep(POLL.toMillis());
          return List.of();
        }
        Map<String, Object> offset = context.offsetStorageReader().offset(partition);
        run = SourceRun.start(settings, offset == null ? null : Checkpoint.fromOffset(offset));
        runStarted = Instant.now();
      }
      // A fault that always cuts the same long copy short must count as one that goes on.
      if (run.isSteady() && Instant.now().isAfter(runStarted.plus(RECOVERED_AFTER))) {
        failingSince = null;
      }
      return run.poll(POLL).stream()
          .map(
              record ->
                  new SourceRecord(
                      partition,
                      record.offset(),
                      Objects.requireNonNullElse(record.topic(), settings.heartbeatTopic()),
                      0,
                      Schema.BYTES_SCHEMA,
                      record.value()))
          .toList();
    } catch (RuntimeException e) {
      retryOrFail(settings, e);
      return List.of();
    }
  }

  private void retryOrFail(SourceConfig settings, RuntimeException fault) {
    Instant now = Instant.now();
    if (failingSince == null) {
      failingSince = now;
    }
    stop();
    if (fault instanceof ReplicationException
        || fault instanceof ConnectException
        || fault instanceof ConfigException
        || !now.isBefore(failingSince.plus(settings.retryTimeout()))) {
      throw new ConnectException(fault.getMessage(), fault);
    }
    LOG.warn("Will start again from the stored offset", fault);
    nextRun = now.plus(RETRY_PAUSE);
  }

  @Override
  public void stop() {
    if (run != null) {
      run.close();
      run = null;
    }
  }
}
