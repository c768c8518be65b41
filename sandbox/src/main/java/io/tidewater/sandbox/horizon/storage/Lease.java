package io.tidewater.sandbox.horizon.storage;

import io.tidewater.sandbox.horizon.calls.Call;
import java.time.Instant;
import java.util.Map;

/** Temporary credentials for the files of one table. */
public record Lease(
    Call vendedFor,
    String location,
    String accessKey,
    String secretKey,
    String sessionToken,
    Instant expiry) {
  /** As Horizon sends them: without the expiry key that Iceberg's own renewal needs. */
  public Map<String, String> config() {
    return Map.of(
        "s3.access-key-id", accessKey,
        "s3.secret-access-key", secretKey,
        "s3.session-token", sessionToken,
        "expiration-time", Long.toString(expiry.toEpochMilli()));
  }
}
