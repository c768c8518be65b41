package io.tidewater.source.ddl;

/** A statement is not on the allow-list, so its effect is found by a new copy. */
public final class Unsure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The reason completes "a schema change that ...", and quotes no value. */
  public Unsure(String reason) {
    super(reason, null, false, false);
  }

  static void unless(boolean condition, String reason) {
    if (!condition) {
      throw new Unsure(reason);
    }
  }
}
