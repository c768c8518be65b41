package io.tidewater.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectSettingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          value.converter   | ' ByteArrayConverter '                            | ''
          value.converter   | ''                                                | WARNING value.converter
          value.converter   | io.confluent.connect.avro.AvroConverter           | ERROR value.converter
          errors.tolerance  | none                                              | ''
          errors.tolerance  | ' ALL'                                            | ERROR errors.tolerance
          transforms.t.type | org.apache.kafka.connect.transforms.InsertHeader  | ''
          transforms.t.type | org.apache.kafka.connect.transforms.RegexRouter   | WARNING transforms
          transforms.t.type | org.apache.kafka.connect.transforms.Cast$Value    | ERROR transforms
          transforms.t.type | org.apache.kafka.connect.transforms.Filter        | ERROR transforms
          transforms.p.type | org.apache.kafka.connect.transforms.Filter        | WARNING transforms
          """)
  void onlyWhatCannotWorkIsAnError(String name, String value, String expected) {
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "value.converter",
                "ByteArray",
                "transforms",
                "t, p",
                "transforms.p.predicate",
                "heartbeats"));
    settings.put(name, value);

    assertThat(
            ConnectSettings.checkBatches(settings).stream()
                .map(finding -> finding.severity() + " " + finding.setting())
                .collect(Collectors.joining()))
        .isEqualTo(expected);
  }
}
