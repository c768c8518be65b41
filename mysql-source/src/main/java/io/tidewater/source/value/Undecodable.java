package io.tidewater.source.value;

/** The binlog does not say for certain what a row became, so a new copy must find out. */
public final class Undecodable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Undecodable(String reason) {
    super(reason, null, false, false);
  }
}
