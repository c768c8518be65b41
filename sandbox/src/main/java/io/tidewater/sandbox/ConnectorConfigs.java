package io.tidewater.sandbox;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidewater.sandbox.kafka.Broker;
import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.process.Loopback;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** The ready connector JSON of connect-config, pointed at a sandbox's servers. */
final class ConnectorConfigs {
  private ConnectorConfigs() {}

  static Map<String, String> source(Checkout checkout, MySqlServer mysql, Broker broker)
      throws IOException {
    Map<String, String> config = read(checkout.connectorJson("mysql-source"));
    config.put("database.hostname", Loopback.HOST);
    config.put("database.port", Integer.toString(mysql.port()));
    config.put("database.user", MySqlServer.REPLICATION_USER);
    config.put("database.password", mysql.replicationPassword());
    config.put("schema.history.internal.kafka.bootstrap.servers", broker.address());
    return Collections.unmodifiableMap(config);
  }

  static Map<String, String> sink(Checkout checkout, Map<String, String> catalog)
      throws IOException {
    Map<String, String> config = read(checkout.connectorJson("iceberg-sink"));
    catalog.forEach((key, value) -> config.put("iceberg.catalog." + key, value));
    config.put("consumer.override.metadata.max.age.ms", "1000");
    // The tasks of a killed worker keep their partitions until their sessions end.
    config.put("consumer.override.session.timeout.ms", "6000");
    config.put("consumer.override.heartbeat.interval.ms", "500");
    return Collections.unmodifiableMap(config);
  }

  private static Map<String, String> read(Path file) throws IOException {
    ObjectMapper json = new ObjectMapper();
    return json.convertValue(
        json.readTree(file.toFile()).required("config"),
        new TypeReference<LinkedHashMap<String, String>>() {});
  }
}
