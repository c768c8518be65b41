package io.tidewater.sink.stream;

import io.tidewater.format.ReplicationException;
import org.apache.iceberg.exceptions.BadRequestException;

/** A table cannot go on until a person acts, and no record further on in its topic would help. */
public final class Halt extends ReplicationException {
  private static final long serialVersionUID = 1L;

  public Halt(Object subject, String cause, String cure) {
    super(subject, cause, cure);
  }

  /** Whether the catalog found fault with one request, and might take another. */
  public boolean isOfRequest() {
    return getCause() instanceof BadRequestException;
  }

  public Halt because(RuntimeException fault) {
    initCause(fault);
    return this;
  }
}
