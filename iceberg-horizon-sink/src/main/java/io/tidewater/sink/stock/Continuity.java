package io.tidewater.sink.stock;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Judges whether each record of a stock topic follows the last one that a writer took.
 *
 * <p>Transactions, filters and compaction all skip offsets, so a gap alone is no loss. But
 * retention removes from the front: if the record before a gap can be read again, it has not
 * reached the gap.
 */
final class Continuity {
  private static final Logger LOG = LoggerFactory.getLogger(Continuity.class);
  // Looking back costs a fetch, and a transactional topic has a gap after each transaction.
  private static final Duration BETWEEN_LOOKS = Duration.ofMinutes(10);

  enum Verdict {
    NEXT,
    /** Read again from the last record that was taken. */
    LOOK_BACK,
    /** This is that record. */
    STILL_THERE,
    LOST,
    /** The partition ends before the offset that it was sought to. */
    MADE_ANEW,
    WENT_BACK
  }

  private final String topic;
  private final boolean trustsGaps;
  private final InstantSource clock;
  // All by partition.
  private final Set<Integer> begun = new HashSet<>();
  private final Set<Integer> lookingBack = new HashSet<>();
  private final Map<Integer, Instant> nextLook = new HashMap<>();

  Continuity(String topic, boolean trustsGaps, InstantSource clock) {
    this.topic = topic;
    this.trustsGaps = trustsGaps;
    this.clock = clock;
  }

  /** The expected offset is one past the last that was taken, or 0 if there is none. */
  Verdict judge(int partition, long offset, long expected) {
    boolean first = begun.add(partition);
    boolean lookedBack = lookingBack.remove(partition);
    if (offset == expected) {
      return Verdict.NEXT;
    }
    if (lookedBack && offset == expected - 1) {
      nextLook.put(partition, clock.instant().plus(BETWEEN_LOOKS));
      return Verdict.STILL_THERE;
    }
    if (offset < expected) {
      return first ? Verdict.MADE_ANEW : Verdict.WENT_BACK;
    }
    if (lookedBack) {
      return Verdict.LOST;
    }
    if (expected == 0) {
      LOG.warn(
          "Partition {} of {} starts at offset {}. Unless a snapshot comes after that, its table"
              + " may lack rows",
          partition,
          topic,
          offset);
      return Verdict.NEXT;
    }
    if (trustsGaps || clock.instant().isBefore(nextLook.getOrDefault(partition, Instant.MIN))) {
      return Verdict.NEXT;
    }
    lookingBack.add(partition);
    return Verdict.LOOK_BACK;
  }

  /** Starts afresh, for a writer whose partitions have just been sought. */
  void reset() {
    begun.clear();
    lookingBack.clear();
    nextLook.clear();
  }
}
