package io.tidewater.sandbox.horizon.calls;

import com.google.common.collect.EvictingQueue;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The latest calls, in the order of their arrival. */
public final class CallLog {
  private static final int KEPT = 100_000;

  /** A call, and what has become of it so far. */
  public static final class Entry {
    private final Call call;
    private final Instant arrival = Instant.now();
    private volatile @Nullable Reply refusal;

    private Entry(Call call) {
      this.call = call;
    }

    public Call call() {
      return call;
    }

    public Instant arrival() {
      return arrival;
    }

    /** The error that the server gave of its own accord. An injected one does not count. */
    public Optional<Reply> refusal() {
      return Optional.ofNullable(refusal);
    }

    public void refused(Reply reply) {
      refusal = reply;
    }

    @Override
    public String toString() {
      return arrival + " " + call + refusal().map(reply -> " " + reply).orElse("");
    }
  }

  private final Queue<Entry> entries = EvictingQueue.create(KEPT);

  public synchronized Entry add(Call call) {
    Entry entry = new Entry(call);
    entries.add(entry);
    return entry;
  }

  public synchronized List<Entry> matching(Predicate<Call> matches) {
    return entries.stream().filter(entry -> matches.test(entry.call)).toList();
  }

  public int count(Predicate<Call> matches) {
    return matching(matches).size();
  }

  public List<Entry> refused(Predicate<Call> matches) {
    return matching(matches).stream().filter(entry -> entry.refusal().isPresent()).toList();
  }
}
