package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.process.Relay;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Connections to MySQL that go silent and never close, under writes and default timeouts. */
@Execution(ExecutionMode.CONCURRENT)
abstract class Hangs {
  private static final Duration REASONABLE = Duration.ofMinutes(2);

  @Test
  void aSilentBinlogIsStreamedAgain(Sandbox sandbox) throws IOException {
    try (Relay relay = new Relay(sandbox.mysql().port());
        Drill drill = through(relay, sandbox)) {
      drill.pipeline().source("database.ssl.mode", "required");
      drill.start();

      relay.hangAll();
      Stopwatch watch = Stopwatch.createStarted();
      drill.awaitOffset();
      assertThat(watch.elapsed()).isLessThan(REASONABLE);
      drill.endEqualWithoutNewCopy();
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          the end of a chunk  | OFFSET
          the rows of a chunk | `slot`, `balance`
          a copy in one piece | SELECT `only` FROM
          a table's columns   | information_schema.columns
          """)
  void aCopyWhoseQueryHangsAsksAgain(String query, String text, Sandbox sandbox)
      throws IOException {
    try (Relay relay = new Relay(sandbox.mysql().port());
        Drill drill = through(relay, sandbox)) {
      drill.pipeline().execute("CREATE TABLE keyless (only INT); INSERT INTO keyless VALUES (1)");
      relay.hangAt(text);
      // The relay must be able to read the queries.
      drill
          .pipeline()
          .source("database.ssl.mode", "disabled")
          .source("driver.allowPublicKeyRetrieval", "true")
          .deploy();
      drill.pipeline().await("the query for " + query, relay::hasHung);

      Stopwatch watch = Stopwatch.createStarted();
      drill.bank().awaitCopy();
      drill.endEqual();
      assertThat(watch.elapsed()).isLessThan(REASONABLE);
    }
  }

  private static Drill through(Relay relay, Sandbox sandbox) {
    Drill drill = new Drill(sandbox, "hang");
    drill.pipeline().source("database.port", Integer.toString(relay.port()));
    return drill;
  }
}
