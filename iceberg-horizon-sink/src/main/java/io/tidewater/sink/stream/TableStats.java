package io.tidewater.sink.stream;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the writers of one topic have done, and what waits for them. One thread at a time changes
 * it, and any may read it without waiting.
 */
public final class TableStats {
  /**
   * The commits so far.
   *
   * @param time what they took together
   * @param lastLag from MySQL's commit of the oldest change in the last one, to that one's end
   */
  public record Commits(long count, Tally changes, Duration time, Duration lastLag) {}

  private final InstantSource clock;
  private volatile Commits commits = new Commits(0, new Tally(), Duration.ZERO, Duration.ZERO);
  private volatile TableStore.@Nullable Footprint footprint;
  private volatile String phase = "unknown";
  private volatile Instant oldest = Instant.MAX;
  private volatile long failures;

  public TableStats(InstantSource clock) {
    this.clock = clock;
  }

  public Commits commits() {
    return commits;
  }

  /** Empty until the table has been loaded. */
  public Optional<TableStore.Footprint> footprint() {
    return Optional.ofNullable(footprint);
  }

  public String phase() {
    return phase;
  }

  public long failures() {
    return failures;
  }

  /** The age of the oldest change that was taken and is not committed, or zero. */
  public Duration lag() {
    return ageOf(oldest);
  }

  /** The same, with a record that was sent at this time and has not been taken yet. */
  public Duration lagWith(Instant sentAt) {
    return Comparators.max(lag(), ageOf(orNow(sentAt)));
  }

  /** Takes the time at which a change was made, or else that at which its record was sent. */
  public void waitsSince(Instant time) {
    oldest = Comparators.min(oldest, orNow(time));
  }

  /** Keeps the lag growing, whatever was committed before the table stopped. */
  public void stopped() {
    waitsSince(clock.instant());
  }

  public void caughtUp() {
    oldest = Instant.MAX;
  }

  void committed(Tally changes, Duration took) {
    Commits last = commits;
    commits = new Commits(last.count + 1, last.changes.plus(changes), last.time.plus(took), lag());
    caughtUp();
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // There is one writer.
  void failed() {
    failures++;
  }

  void measured(TableStore.Footprint next) {
    footprint = next;
  }

  public void entered(String next) {
    phase = next;
  }

  /** A record may have no timestamp. */
  private Instant orNow(Instant time) {
    return time.isAfter(Instant.EPOCH) ? time : clock.instant();
  }

  private Duration ageOf(Instant time) {
    Instant now = clock.instant();
    return time.isBefore(now) ? Duration.between(time, now) : Duration.ZERO;
  }
}
