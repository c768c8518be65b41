package io.tidewater.sink.records;

import io.tidewater.format.ReplicationException;

/**
 * One record of a stock connector cannot be applied, and the others can. Its message quotes no
 * value.
 */
public final class BadRecord extends ReplicationException {
  private static final long serialVersionUID = 1L;

  public BadRecord(String subject, String cause, String cure) {
    super(subject, cause, cure);
  }
}
