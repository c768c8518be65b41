package io.tidewater.format.batch;

/** A record is no batch that this version can read. The message completes "because". */
public final class Unreadable extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final boolean newer;

  private Unreadable(String reason, boolean newer) {
    super(reason);
    this.newer = newer;
  }

  static Unreadable foreign() {
    return new Unreadable("it is not a Tidewater batch", false);
  }

  /** Takes no cause, since a parser's message may quote a row. */
  static Unreadable damaged() {
    return new Unreadable("it is damaged or cut short", false);
  }

  static Unreadable newer(int version) {
    return new Unreadable("its format version " + version + " needs a newer sink", true);
  }

  /** Whether a later version of Tidewater could read it. */
  public boolean isNewer() {
    return newer;
  }
}
