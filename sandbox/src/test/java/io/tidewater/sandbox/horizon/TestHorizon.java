package io.tidewater.sandbox.horizon;

import io.tidewater.sandbox.catalog.CatalogServer;
import io.tidewater.sandbox.catalog.Warehouse;
import io.tidewater.sandbox.horizon.calls.Reply;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/** The double with one table, and a stock Iceberg client that has logged in. */
final class TestHorizon implements AutoCloseable {
  static final TableIdentifier TABLE = TableIdentifier.of("db", "t");
  static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "id", Types.IntegerType.get()),
          Types.NestedField.optional(2, "price", Types.DecimalType.of(9, 2)));

  final CatalogServer server;
  final Horizon horizon;
  final RESTCatalog client = new RESTCatalog();
  final RESTCatalog direct;

  TestHorizon(Path directory, Warehouse warehouse) {
    server = new CatalogServer(directory.resolve("catalog.db"), warehouse);
    horizon = new Horizon(server, Duration.ZERO);
    direct = server.newClient();
    Map<String, String> properties = horizon.clientProperties(horizon.defaultUser());
    properties.put(CatalogProperties.FILE_IO_IMPL, warehouse.fileIo());
    properties.put("rest-metrics-reporting-enabled", "false");
    client.initialize("test", properties);
    // Made round the double, so that the first commit need not wait.
    direct.createNamespace(TABLE.namespace());
    direct.buildTable(TABLE, SCHEMA).withProperty(TableProperties.COMMIT_NUM_RETRIES, "0").create();
  }

  Table table() {
    return client.loadTable(TABLE);
  }

  /** Writes a file with the row (7, 1.50). */
  static DataFile write(Table table) throws IOException {
    DataWriter<Record> writer =
        Parquet.writeData(
                table
                    .io()
                    .newOutputFile(
                        table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet")))
            .forTable(table)
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      writer.write(GenericRecord.create(SCHEMA).copy("id", 7, "price", new BigDecimal("1.50")));
    }
    return writer.toDataFile();
  }

  /** Sends a request as it is. {@code headers} are names and values in turn. */
  Reply send(String method, String path, String body, String... headers) throws Exception {
    HttpResponse<String> response =
        HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .version(HttpClient.Version.HTTP_1_1)
            .build()
            .send(
                HttpRequest.newBuilder(URI.create(horizon.uri() + path))
                    .method(method, HttpRequest.BodyPublishers.ofString(body))
                    .headers(headers)
                    .build(),
                HttpResponse.BodyHandlers.ofString());
    return new Reply(response.statusCode(), Reply.JSON.readTree(response.body()));
  }

  /** Sends a request as the default user. Single quotes in the body stand for double ones. */
  Reply call(String method, String path, String body) throws Exception {
    String token = horizon.account().bearersOf(horizon.defaultUser()).iterator().next();
    return send(method, path, body.replace('\'', '"'), "Authorization", "Bearer " + token);
  }

  @Override
  public void close() throws IOException {
    try (server;
        horizon;
        direct) {
      client.close();
    }
  }
}
