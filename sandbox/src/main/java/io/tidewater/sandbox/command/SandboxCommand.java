package io.tidewater.sandbox.command;

import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.process.Loopback;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.apache.iceberg.CatalogProperties;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the stack until it is told to stop. */
@Command(
    name = "sandbox",
    description = "Runs MySQL, Kafka, Connect and an Iceberg catalog until Ctrl-C.")
final class SandboxCommand implements Callable<Integer> {
  @Option(
      names = "--dir",
      paramLabel = "DIR",
      required = true,
      description = "Where data, logs and sandbox.json go.")
  Path directory = Path.of("");

  @Mixin StackOptions stack = new StackOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Sandbox sandbox = stack.start(directory)) {
      serve(sandbox);
    }
    return CommandLine.ExitCode.OK;
  }

  /** Says how to connect, and blocks until the JVM ends. */
  static void serve(Sandbox sandbox) throws InterruptedException {
    System.out.printf(
        """
        Ready. Ctrl-C stops it.
          MySQL     mysql --host %s --port %s --user %s
          Kafka     %s
          Connect   %s
          Catalog   %s
          Settings  %s
        """,
        Loopback.HOST,
        sandbox.mysql().port(),
        MySqlServer.ADMIN,
        sandbox.broker().address(),
        sandbox.connect().url(),
        sandbox.catalogProperties().get(CatalogProperties.URI),
        sandbox.descriptionFile());
    new CountDownLatch(1).await();
  }
}
