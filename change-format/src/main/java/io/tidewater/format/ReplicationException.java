package io.tidewater.format;

/** The tables cannot be kept equal until a person acts. Retrying does not help. */
public class ReplicationException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Neither the cause nor the cure may quote a row's values. */
  public ReplicationException(Object subject, String cause, String cure) {
    super("Cannot replicate " + subject + ": " + cause + ". " + cure + ".");
  }
}
