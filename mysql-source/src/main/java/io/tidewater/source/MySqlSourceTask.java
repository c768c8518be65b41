package io.tidewater.source;

import static java.util.Objects.requireNonNull;

import io.tidewater.format.ReplicationException;
import io.tidewater.format.metrics.TaskMetrics;
import io.tidewater.source.config.SourceConfig;
import io.tidewater.source.outbox.Dispatch;
import io.tidewater.source.status.Activity;
import io.tidewater.source.status.SourceMetrics;
import io.tidewater.source.status.StatusFeed;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.config.ConfigException;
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

  private final StatusFeed statuses = new StatusFeed(InstantSource.system());
  private final Activity activity = new Activity();
  private @Nullable SourceConfig config;
  private @Nullable SourceMetrics metrics;
  private @Nullable SourceRun run;
  private @Nullable SourceRecords format;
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
    metrics =
        new SourceMetrics(
            TaskMetrics.of(config.connectorName(), () -> context.pluginMetrics()),
            statuses,
            activity);
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    SourceConfig settings = requireNonNull(config);
    List<SourceRecord> records = new ArrayList<>();
    try {
      pollRun(settings, records);
    } catch (RuntimeException e) {
      retryOrFail(settings, e);
    }
    statuses
        .next()
        .ifPresent(status -> {
          requireNonNull(metrics).show(status.tables());
          records.add(0, requireNonNull(format).of(status));
        });
    return records;
  }

  /** There is no metadata for a record that a transform dropped, or that Connect gave up on. */
  @Override
  public void commitRecord(SourceRecord record, @Nullable RecordMetadata metadata) {
    if (metadata != null) {
      SourceRecords.acknowledge(record);
    }
  }

  private void pollRun(SourceConfig settings, List<SourceRecord> records)
      throws InterruptedException {

    if (run == null) {
      if (Instant.now().isBefore(nextRun)) {
        Thread.sleep(POLL.toMillis());
        return;
      }
      format = new SourceRecords(settings);
      run =
          SourceRun.start(
              settings, context.offsetStorageReader().offset(format.partition()), activity);
      runStarted = Instant.now();
    }
    // A fault that always cuts the same long copy short must count as one that goes on.
    if (run.isSteady() && Instant.now().isAfter(runStarted.plus(RECOVERED_AFTER))) {
      failingSince = null;
    }
    for (Dispatch.Outgoing record : run.poll(POLL)) {
      requireNonNull(format).add(record, records);
    }
    run.delivered().ifPresent(statuses::accept);
  }

  private void retryOrFail(SourceConfig settings, RuntimeException fault) {
    Instant now = Instant.now();
    if (failingSince == null) {
      failingSince = now;
    }
    endRun();
    if (fault instanceof ReplicationException
        || fault instanceof ConnectException
        || fault instanceof ConfigException
        || !now.isBefore(failingSince.plus(settings.retryTimeout()))) {
      throw new ConnectException(fault.getMessage(), fault);
    }
    LOG.warn("Will start again from the stored offset", fault);
    activity.restarted();
    nextRun = now.plus(RETRY_PAUSE);
  }

  private void endRun() {
    if (run != null) {
      run.close();
      run = null;
    }
  }

  @Override
  public void stop() {
    if (metrics != null) {
      metrics.close();
    }
    endRun();
  }
}
