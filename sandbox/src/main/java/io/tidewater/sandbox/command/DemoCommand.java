package io.tidewater.sandbox.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.tidewater.sandbox.Checkout;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Replicates a small shop, changes it, and shows both sides. */
@Command(
    name = "demo",
    description = "Replicates a small shop and shows MySQL and Iceberg side by side.")
final class DemoCommand implements Callable<Integer> {
  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where data and logs go (default: target/demo).")
  Path directory = Checkout.find().root().resolve("target/demo");

  @Option(names = "--keep", description = "Keep running afterwards, and say how to connect.")
  boolean keep;

  @Mixin StackOptions stack = new StackOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Sandbox sandbox = stack.start(directory);
        Pipeline shop = new Pipeline(sandbox, "shop")) {
      System.out.println("\n1. Loading a small shop into MySQL");
      shop.execute(script("shop.sql"));

      System.out.println("2. Deploying the source and the sink through " + sandbox.connect().url());
      shop.sink("commit.interval.ms", "1000").deploy();
      shop.awaitEqual();
      show(shop);

      String changes = script("changes.sql");
      System.out.println("\n3. Changing rows in MySQL\n");
      System.out.print(changes.indent(3));
      shop.execute(changes);
      shop.awaitEqual();
      show(shop);

      System.out.println("\nEvery cell in Iceberg equals its cell in MySQL.");
      if (keep) {
        System.out.println(
            "\nChanges to the database shop go on reaching the Iceberg namespace shop.");
        SandboxCommand.serve(sandbox);
      }
    }
    return CommandLine.ExitCode.OK;
  }

  private static void show(Pipeline shop) {
    System.out.print(SideBySide.rows(shop, "customers", List.of("id", "name", "city")));
    System.out.print(
        SideBySide.rows(shop, "orders", List.of("id", "customer_id", "status", "amount")));
    System.out.print(SideBySide.total(shop, "orders", "amount"));
  }

  private static String script(String name) throws IOException {
    return Resources.toString(Resources.getResource(DemoCommand.class, name), UTF_8);
  }
}
