package io.tidewater.trials.live;

import com.google.common.util.concurrent.Futures;
import io.tidewater.format.ReplicationException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.RESTException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Writes to a real account in a schema of its own, and prints what Horizon took and refused. */
@Command(
    name = "live-test",
    description = {
      "Probes a real Snowflake account, in a schema that it makes and drops.",
      "It reads SNOWFLAKE_ACCOUNT, SNOWFLAKE_DATABASE, SNOWFLAKE_ROLE and one credential, such as"
          + " SNOWFLAKE_ACCESS_TOKEN."
    })
public final class LiveTestCommand implements Callable<Integer> {
  private static final int PROBES_AT_ONCE = 6;
  private static final List<String> OUT_OF_REACH =
      List.of(
          "Whether Snowflake SQL shows the right rows of what was accepted above",
          "Whether it reads files that have no field ids",
          "How many or how large position delete files it can bear",
          "When it compacts a table, and what sets that off",
          "Whether custom properties and summary keys outlast a commit by Snowflake itself",
          "Its exact rate limits, which would take a long run of billed calls");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Override
  public Integer call() throws IOException {
    try {
      run(System.getenv(), System.out::println);
    } catch (ReplicationException | RESTException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
    return CommandLine.ExitCode.OK;
  }

  static void run(Map<String, String> environment, Consumer<String> out) throws IOException {
    ExecutorService threads = Executors.newFixedThreadPool(PROBES_AT_ONCE);
    try (Connection connection = new Connection(environment);
        Scratch scratch = new Scratch(connection.catalog())) {
      out.accept("Logged in to " + connection.uri() + ", and made " + scratch.namespace() + "\n");
      FileProbes files = new FileProbes(scratch);
      out.accept("Create, append, delete and read: " + files.roundTrip());
      Stream.concat(
              files.all().stream(), new SchemaProbes(connection.catalog(), scratch).all().stream())
          .map(probe -> threads.submit(() -> line(probe)))
          .toList()
          .forEach(line -> out.accept(Futures.getUnchecked(line)));
      new AccessProbes(connection, scratch).all().forEach(probe -> out.accept(line(probe)));
    } finally {
      threads.shutdownNow();
    }
    out.accept("\nThe schema is dropped. A REST client cannot find out:");
    OUT_OF_REACH.forEach(question -> out.accept("  " + question));
  }

  private static String line(Probe probe) {
    return probe.question() + ": " + probe.answer();
  }
}
