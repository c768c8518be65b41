package io.tidewater.cli.resync;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.format.TableName;
import io.tidewater.source.config.SourceConfig;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ResyncCommandTest {
  @Test
  void anOddNameStaysTextAndItsEarlierEntryGivesWay() {
    TableName odd = new TableName("a,b", "c@d .*é");
    String first = ResyncCommand.entries(" shop.x@1, ", List.of(odd), Instant.EPOCH);
    String second = ResyncCommand.entries(first, List.of(odd), Instant.EPOCH.plusSeconds(1));

    var recopies =
        new SourceConfig(
                Map.of(
                    "topic.prefix",
                    "p",
                    "database.hostname",
                    "h",
                    "database.user",
                    "u",
                    "schema.history.internal.kafka.bootstrap.servers",
                    "k:1",
                    "recopy.tables",
                    second))
            .capture()
            .recopies();

    assertThat(second).isNotEqualTo(first);
    assertThat(recopies).hasSize(2).containsKey("shop.x@1");
    assertThat(recopies.values())
        .anyMatch(names -> names.test(odd))
        .noneMatch(names -> names.test(new TableName("a,b", "c@d zzé")));
  }
}
