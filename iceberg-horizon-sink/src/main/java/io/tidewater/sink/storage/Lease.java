package io.tidewater.sink.storage;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.ResolvingFileIO;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;

/**
 * The file access that came with one load of a table.
 *
 * @param table is held because the catalog closes its file access once it is unreachable
 */
record Lease(BaseTable table, Instant renewAt) {
  // Horizon's own name, and Iceberg's for S3, Azure and GCS.
  private static final Pattern EXPIRY =
      Pattern.compile(
          "expiration-time|s3\\.session-token-expires-at-ms|adls\\.sas-token-expires-at-ms\\..*"
              + "|gcs\\.oauth2\\.token-expires-at");
  private static final Duration MARGIN = Duration.ofMinutes(5);
  // A catalog may go on handing out one credential until its very end.
  private static final Duration LEAST_USE = Duration.ofSeconds(1);

  static Lease of(BaseTable table, Instant now) {
    FileIO io = table.io();
    Map<String, String> properties = new HashMap<>(properties(io));
    if (io instanceof SupportsStorageCredentials vended && !vended.credentials().isEmpty()) {
      List<StorageCredential> credentials = vended.credentials();
      credentials.stream()
          .sorted(Comparator.comparingInt(credential -> credential.prefix().length()))
          .filter(credential ->
              credentials.size() == 1 || (table.location() + "/").startsWith(credential.prefix()))
          .forEach(credential -> properties.putAll(credential.config()));
      // Iceberg's Azure access reads only properties. This instance is the table's own, and unused.
      if (io instanceof ResolvingFileIO resolving && credentials.size() == 1) {
        resolving.setCredentials(List.of());
        resolving.initialize(properties);
      }
    }
    Instant renewAt = Instant.MAX;
    for (var property : properties.entrySet()) {
      if (EXPIRY.matcher(property.getKey()).matches() && property.getValue().matches("\\d{1,18}")) {
        Duration left =
            Duration.between(now, Instant.ofEpochMilli(Long.parseLong(property.getValue())));
        Duration use = Collections.max(List.of(left.minus(MARGIN), left.dividedBy(2), LEAST_USE));
        renewAt = Comparators.min(renewAt, now.plus(use));
      }
    }
    return new Lease(table, renewAt);
  }

  FileIO io() {
    return table.io();
  }

  private static Map<String, String> properties(FileIO io) {
    try {
      return io.properties();
    } catch (UnsupportedOperationException e) {
      return Map.of(); // The interface's default.
    }
  }
}
