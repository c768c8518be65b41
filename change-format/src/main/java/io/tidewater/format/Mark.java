package io.tidewater.format;

/** A record's place in its table's stream: the run of the source, and the count within that run. */
public record Mark(long epoch, long sequence) implements Comparable<Mark> {
  /** Comes before every record. */
  public static final Mark NONE = new Mark(0, 0);

  @Override
  public int compareTo(Mark other) {
    return epoch != other.epoch
        ? Long.compare(epoch, other.epoch)
        : Long.compare(sequence, other.sequence);
  }
}
