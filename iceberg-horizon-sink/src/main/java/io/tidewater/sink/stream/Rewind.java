package io.tidewater.sink.stream;

/** The writer's state is of no more use: a new writer must read the topic again. */
public final class Rewind extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Rewind(String reason) {
    super(reason);
  }

  /** After a fault, which counts against the table's patience. */
  public Rewind(RuntimeException fault) {
    super(fault);
  }
}
