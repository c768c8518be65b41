package io.tidewater.sink.stream;

import io.tidewater.format.Envelope;
import io.tidewater.format.Mark;
import org.jspecify.annotations.Nullable;

/** Tells the next record of a table's stream from repeats and from what follows a hole. */
public final class Sequencer {
  public enum Verdict {
    NEXT,
    REPEAT,
    HOLE
  }

  private String stream;
  private Mark seen;

  public Sequencer(@Nullable Progress progress) {
    this.stream = progress == null ? "" : progress.stream();
    this.seen = progress == null ? Mark.NONE : progress.mark();
  }

  /** Whether this repeats the last record seen, and so shows that none is missing before it. */
  boolean isLast(Envelope envelope) {
    return envelope.mark().equals(seen) && envelope.stream().equals(stream);
  }

  /** From here on, only the start of a copy can be next. */
  void breakOff() {
    stream = "";
  }

  public Verdict judge(Envelope envelope) {
    if (envelope.mark().compareTo(seen) <= 0) {
      return Verdict.REPEAT;
    }
    boolean follows = envelope.stream().equals(stream) && envelope.after().compareTo(seen) <= 0;
    if (!follows && envelope.start() == null) {
      // A table can come and go before any other record of it gets through.
      return envelope.generation().equals(Envelope.NO_GENERATION) ? Verdict.REPEAT : Verdict.HOLE;
    }
    stream = envelope.stream();
    seen = envelope.mark();
    return Verdict.NEXT;
  }
}
