package io.tidewater.sink.stream;

import io.tidewater.format.ReplicationException;
import java.time.Duration;
import java.time.Instant;

/**
 * A stretch of records that cannot be applied. A newer run of the source, or a new copy, may follow
 * it in the topic, so it stops the table only once the end of the topic shows neither.
 */
final class Hole {
  static final Duration GRACE = Duration.ofSeconds(15);

  private final ReplicationException error;
  private final Instant noticed;
  private Instant lastSkip;
  private boolean outlasted;

  Hole(ReplicationException error, Instant now) {
    this.error = error;
    this.noticed = now;
    this.lastSkip = now;
  }

  void skipped(Instant sentAt, Instant now) {
    lastSkip = now;
    outlasted |= sentAt.isAfter(noticed.plus(GRACE));
  }

  void check(Instant now) {
    if (outlasted || now.isAfter(lastSkip.plus(GRACE))) {
      throw error;
    }
  }
}
