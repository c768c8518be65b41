package io.tidewater.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.format.TableName;
import io.tidewater.source.capture.CaptureSettings;
import io.tidewater.source.config.SourceConfig;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SourceConfigTest {
  @Test
  void settingsWorkAsPeopleTypeThem() {
    SourceConfig config =
        new SourceConfig(
            settings(
                Map.of(
                    "table.include.list", " Shop.orders ,\r\n shop.lines, ",
                    "column.exclude.list", "shop.orders.card , shop.orders.pin",
                    "database.ssl.mode", " Required ",
                    "database.server.id", " 77 ",
                    "binlog.purged.action", "STOP",
                    "type.timestamptz.zone", " europe/paris",
                    "recopy.tables", "shop.orders@2, shop.lines")));
    CaptureSettings capture = config.capture();
    TableName orders = new TableName("shop", "orders");

    assertThat(config.problems()).isEmpty();
    assertThat(config.stopIfPurged()).isTrue();
    assertThat(capture.included())
        .accepts(orders, new TableName("shop", "lines"))
        .rejects(new TableName("shop", "orders2"));
    assertThat(
            Stream.of("id", "card", "pin")
                .filter(column -> capture.types().included().contain(orders, column)))
        .containsExactly("id");
    assertThat(capture.types().zone()).isEqualTo(ZoneId.of("Europe/Paris"));
    assertThat(capture.types().zoned().contain(orders, "any")).isTrue();
    assertThat(capture.recopies().get("shop.orders@2")).accepts(orders);
  }

  private static Map<String, String> settings(Map<String, String> overrides) {
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "topic.prefix",
                "p",
                "database.hostname",
                "127.0.0.1",
                "database.user",
                "u",
                "table.include.list",
                "shop.*",
                "schema.history.internal.kafka.bootstrap.servers",
                "127.0.0.1:9092"));
    settings.putAll(overrides);
    return settings;
  }
}
