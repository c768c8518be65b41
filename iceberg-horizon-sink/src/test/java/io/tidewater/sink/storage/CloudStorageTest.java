package io.tidewater.sink.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.tidewater.format.TableName;
import io.tidewater.sink.stream.Patience;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.ResolvingFileIO;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.io.StorageCredential;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Azure's and Google's own clients, against a stand-in that takes only the newest credential. */
class CloudStorageTest {
  private static final String AZURE_HOST = "account.dfs.core.windows.net";
  private static final Pattern CREDENTIAL = Pattern.compile("secret-(\\d+)");
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d+)-");

  private final byte[] content = new byte[400_000];
  private final AtomicInteger vended = new AtomicInteger();
  private final AtomicInteger refusals = new AtomicInteger();
  private volatile int oldestValid;
  private volatile byte[] stored;
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private HttpServer server;
  @TempDir Path cache;

  @BeforeEach
  void serve() throws IOException {
    new Random(1).nextBytes(content);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"abfss://box@" + AZURE_HOST + "/t", "gs://box/t"})
  void aCredentialThatEndsEarlyIsRenewedAndTheUploadRepeated(String location) throws IOException {
    oldestValid = 2;
    try (TableStorage storage = storage(location)) {
      upload(storage, location);

      assertThat(stored).isEqualTo(content);
      assertThat(refusals).hasPositiveValue();

      oldestValid = 3;
      try (SeekableInputStream in =
          storage.newInputFile(location + "/file", content.length).newStream()) {
        in.seek(1000);
        assertThat(in.readNBytes(50)).isEqualTo(Arrays.copyOfRange(content, 1000, 1050));
      }
      assertThat(vended).hasValue(3);

      oldestValid = 4;
      try (SeekableInputStream in =
          storage.newInputFile(location + "/file", content.length).newStream()) {
        in.seek(content.length);
        assertThat(in.read()).isEqualTo(-1);
      }
      assertThat(vended).as("the end of a file takes no request").hasValue(3);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"abfss://box@" + AZURE_HOST + "/t", "gs://box/t"})
  void aCredentialIsRenewedBeforeItExpires(String location) throws IOException {
    try (TableStorage storage = storage(location)) {
      upload(storage, location);
      now = now.plus(Duration.ofMinutes(50));
      upload(storage, location);
      assertThat(vended).hasValue(1);

      now = now.plus(Duration.ofMinutes(6));
      oldestValid = 2;
      upload(storage, location);
      assertThat(vended).hasValue(2);
      assertThat(refusals).hasValue(0);
    }
  }

  private void upload(TableStorage storage, String location) throws IOException {
    try (OutputStream out = storage.newOutputFile(location + "/file").create()) {
      out.write(content);
    }
    storage.awaitUploads();
  }

  private TableStorage storage(String location) {
    return new TableStorage(
        new TableName("db", "t"),
        () -> vend(location),
        new Patience(() -> now, pause -> now = now.plus(pause), Duration.ofSeconds(3)),
        cache,
        Runnable::run);
  }

  /**
   * As Horizon does, with the credential apart from the properties and its own name for the end.
   */
  private BaseTable vend(String location) {
    String secret = "secret-" + vended.incrementAndGet();
    StorageCredential credential =
        StorageCredential.create(
            location,
            Map.of(
                "adls.sas-token." + AZURE_HOST,
                "sig=" + secret,
                "gcs.oauth2.token",
                secret,
                "expiration-time",
                "" + now.plus(Duration.ofHours(1)).toEpochMilli()));
    Map<String, String> properties =
        Map.of(
            "adls.connection-string." + AZURE_HOST,
            url() + "/account",
            "gcs.service.host",
            url(),
            // Without a project the client would look for one on the network.
            "gcs.project-id",
            "test");
    return new BaseTable(
        new StaticTableOperations(
            TableMetadata.newTableMetadata(
                new Schema(), PartitionSpec.unpartitioned(), location, Map.of()),
            CatalogUtil.loadFileIO(
                ResolvingFileIO.class.getName(), properties, null, List.of(credential)),
            null),
        "t");
  }

  private String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void answer(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readAllBytes();
    String method = exchange.getRequestMethod();
    var headers = exchange.getResponseHeaders();
    Matcher credential =
        CREDENTIAL.matcher(
            exchange.getRequestURI() + " " + exchange.getRequestHeaders().get("Authorization"));
    if (!credential.find() || Integer.parseInt(credential.group(1)) < oldestValid) {
      refusals.incrementAndGet();
      reply(exchange, 403, new byte[0]);
    } else if (method.equals("POST")) {
      headers.add("Location", url() + "/upload/session?upload_id=1");
      reply(exchange, 200, new byte[0]);
    } else if (method.equals("PUT")) {
      stored = body;
      boolean google = exchange.getRequestURI().getPath().startsWith("/upload");
      String object = "{\"bucket\":\"box\",\"name\":\"t/file\",\"size\":\"" + body.length + "\"}";
      headers.add("Content-Type", "application/json");
      reply(exchange, google ? 200 : 201, google ? object.getBytes(UTF_8) : new byte[0]);
    } else if (stored == null) {
      headers.add("x-ms-error-code", "BlobNotFound");
      reply(exchange, 404, new byte[0]);
    } else {
      var request = exchange.getRequestHeaders();
      Matcher range = RANGE.matcher(request.get("Range") + " " + request.get("x-ms-range"));
      int from = range.find() ? Integer.parseInt(range.group(1)) : 0;
      headers.add("ETag", "\"1\"");
      headers.add(
          "Content-Range", "bytes %d-%d/%d".formatted(from, stored.length - 1, stored.length));
      reply(exchange, 206, Arrays.copyOfRange(stored, from, stored.length));
    }
  }

  private static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
