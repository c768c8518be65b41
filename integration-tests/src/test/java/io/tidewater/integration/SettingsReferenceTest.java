package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.sandbox.Checkout;
import io.tidewater.sink.config.SinkConfig;
import io.tidewater.source.config.SourceConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.Test;

/** Prints docs/settings.md from the connectors' definitions. */
class SettingsReferenceTest {
  private static final String COMMAND =
      "mvn test -Dquick -Drenew -pl integration-tests -am -Dtest=SettingsReferenceTest"
          + " -Dsurefire.failIfNoSpecifiedTests=false";

  @Test
  void theReferenceIsCurrent() throws IOException {
    Path file = Checkout.find().root().resolve("docs/settings.md");
    String page =
        """
        # Settings

        [Configuration](configuration.md) has the settings of Connect that both sides need, and those that are passed
        on by their prefix. A secret is hidden in logs, and can come from a [config provider](snowflake.md#logins).

        ## Source

        `io.tidewater.source.MySqlSourceConnector`. A list of tables or columns is regular expressions with commas
        between, matched against whole names in any case. See also [TLS and SSH](connecting.md),
        [type options](types.md#options) and [copying a table again](operations.md#copy-a-table-again). Each `sync.<setting>` can be given for one
        table as `sync.table.<database>.<table>.<setting>`, and so can a [`query`](polling.md#queries).

        %s
        ## Sink

        `io.tidewater.sink.IcebergHorizonSinkConnector`. See also [Snowflake's logins](snowflake.md#logins),
        [retries](guarantees.md#retries) and [sizing](performance.md#sizing). Each `iceberg.tables.<setting>` can be
        [given for one table](tables.md) as `iceberg.table.<database>.<table>.<setting>`.

        %s
        This page is printed from the connectors' `ConfigDef`s. After a change to one, renew it:

        ```sh
        %s
        ```
        """
            .formatted(table(SourceConfig.DEFINITION), table(SinkConfig.DEFINITION), COMMAND);
    if (Boolean.getBoolean("renew")) {
      Files.writeString(file, page);
    }

    assertThat(file).as("docs/settings.md is stale. Renew it with: %s", COMMAND).hasContent(page);
  }

  @Test
  void everySecretIsAPassword() {
    assertThat(
            Stream.of(SourceConfig.DEFINITION, SinkConfig.DEFINITION)
                .flatMap(definition -> definition.configKeys().values().stream()))
        .filteredOn(key ->
            key.name.matches(".*(password|passphrase|secret.*|token|credential|private\\.key)"))
        .isNotEmpty()
        .allSatisfy(key -> assertThat(key.type).as(key.name).isEqualTo(ConfigDef.Type.PASSWORD));
  }

  private static String table(ConfigDef definition) {
    return definition.configKeys().values().stream()
        .map(key -> "| `%s` | %s | %s |\n".formatted(key.name, defaultOf(key), meaning(key)))
        .collect(Collectors.joining("", "| Setting | Default | Meaning |\n|---|---|---|\n", ""));
  }

  private static String defaultOf(ConfigDef.ConfigKey key) {
    if (!key.hasDefault()) {
      return "required";
    }
    String value =
        key.type == ConfigDef.Type.PASSWORD ? "" : Objects.toString(key.defaultValue, "");
    return value.isEmpty() ? "" : "`" + value + "`";
  }

  private static String meaning(ConfigDef.ConfigKey key) {
    String text = key.documentation.replace("<", "&lt;");
    if (key.validator instanceof ConfigDef.Range range) {
      return text
          + range
              .toString()
              .replaceFirst("\\[(\\d+),\\.\\.\\.]", " At least $1.")
              .replaceFirst("\\[(\\d+),\\.\\.\\.,(\\d+)]", " From $1 to $2.");
    }
    return key.type == ConfigDef.Type.PASSWORD ? text + " A secret." : text;
  }
}
