package io.tidewater.sandbox.catalog;

import static com.google.common.base.Preconditions.checkState;

import io.tidewater.sandbox.process.ChildProcess;
import io.tidewater.sandbox.process.Loopback;
import io.tidewater.sandbox.process.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.aws.AwsClientFactories;
import org.apache.iceberg.aws.s3.S3FileIO;
import software.amazon.awssdk.services.s3.S3Client;

/** An S3 server with one bucket. */
public final class Minio implements AutoCloseable {
  private static final String BUCKET = "warehouse";
  private static final String USER = "tidewater";
  private static final String REGION = "us-east-1";

  private final int port = Loopback.freePort();
  private final String password = UUID.randomUUID().toString();
  private final ChildProcess process;

  /** Starts the server, without waiting for it. */
  public Minio(Path directory, Path log) throws IOException {
    Optional<Path> program = Programs.onPath("minio");
    if (program.isEmpty()) {
      program = Programs.fromCondaForge("minio", "minio-server", "minio");
    }
    checkState(
        program.isPresent(),
        "Cannot start MinIO: install micromamba or conda, or put minio on PATH");
    process =
        ChildProcess.start(
            "MinIO",
            List.of(
                program.get().toString(),
                "server",
                "--address",
                Loopback.HOST + ":" + port,
                "--console-address",
                Loopback.HOST + ":" + Loopback.freePort(),
                "--certs-dir",
                directory.resolve("certs").toString(),
                directory.resolve("data").toString()),
            Map.of(
                "MINIO_ROOT_USER",
                USER,
                "MINIO_ROOT_PASSWORD",
                password,
                "MINIO_BROWSER",
                "off",
                "MINIO_UPDATE",
                "off"),
            log);
  }

  /** Waits for the server and makes the bucket. */
  public Warehouse createWarehouse() {
    Map<String, String> access =
        Map.of(
            "s3.endpoint", "http://" + Loopback.HOST + ":" + port,
            "s3.path-style-access", "true",
            "s3.access-key-id", USER,
            "s3.secret-access-key", password,
            // Iceberg for Java reads the first; PyIceberg prefers the second.
            "client.region", REGION,
            "s3.region", REGION);
    process.awaitReady(() -> Loopback.answers(port));
    // The client retries while MinIO answers that it is still starting.
    try (S3Client s3 = AwsClientFactories.from(access).s3()) {
      s3.createBucket(request -> request.bucket(BUCKET));
    }
    return new Warehouse("s3://" + BUCKET, S3FileIO.class.getName(), access);
  }

  @Override
  public void close() {
    process.close();
  }
}
