package io.tidewater.sandbox.horizon.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import io.tidewater.sandbox.horizon.calls.Call;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.Credentials;

/**
 * Gets temporary credentials from MinIO, which then checks each signature and keeps them to their
 * table. MinIO's shortest life is 15 minutes, so the gateway sees to their expiry.
 */
final class Vendor implements AutoCloseable {
  private static final Duration MINIO_LIFETIME = Duration.ofHours(12);

  private final StsClient sts;
  private final Map<String, Lease> byAccessKey = new ConcurrentHashMap<>();
  private final Map<List<String>, Lease> newest = new HashMap<>();

  Vendor(Map<String, String> access) {
    sts =
        StsClient.builder()
            .endpointOverride(URI.create(requireNonNull(access.get("s3.endpoint"))))
            .region(Region.of(access.get("client.region")))
            .credentialsProvider(
                StaticCredentialsProvider.create(
                    AwsBasicCredentials.create(
                        access.get("s3.access-key-id"), access.get("s3.secret-access-key"))))
            .build();
  }

  /** Like Horizon it gives the same credentials again, so they may have half their life left. */
  synchronized Lease vend(Call call, String location, Duration lifetime) {
    List<String> holder = List.of(call.user(), location);
    Lease lease = newest.get(holder);
    Instant now = Instant.now();
    if (lease == null
        || lease.expiry().isBefore(now.plus(lifetime.dividedBy(2)))
        || lease.expiry().isAfter(now.plus(lifetime))) {
      Credentials made =
          sts.assumeRole(request ->
                  request
                      .roleArn("arn:aws:iam::000000000000:role/vended")
                      .roleSessionName("vended")
                      .durationSeconds(Math.toIntExact(MINIO_LIFETIME.toSeconds()))
                      .policy(policy(location)))
              .credentials();
      lease =
          new Lease(
              call,
              location,
              made.accessKeyId(),
              made.secretAccessKey(),
              made.sessionToken(),
              Instant.now().plus(lifetime));
      newest.put(holder, lease);
      byAccessKey.put(lease.accessKey(), lease);
    }
    return lease;
  }

  Optional<Lease> find(String accessKey) {
    return Optional.ofNullable(byAccessKey.get(accessKey));
  }

  List<Lease> leases() {
    return List.copyOf(byAccessKey.values());
  }

  private static String policy(String location) {
    List<String> parts =
        Splitter.on('/').limit(2).splitToList(location.substring("s3://".length()));
    return """
    {"Version": "2012-10-17", "Statement": [
      {"Effect": "Allow", "Action": ["s3:GetObject", "s3:PutObject"],
       "Resource": ["arn:aws:s3:::%1$s/%2$s/*"]},
      {"Effect": "Allow", "Action": ["s3:ListBucket"], "Resource": ["arn:aws:s3:::%1$s"],
       "Condition": {"StringLike": {"s3:prefix": ["%2$s/*"]}}}]}
    """
        .formatted(parts.get(0), parts.get(1));
  }

  @Override
  public void close() {
    sts.close();
  }
}
