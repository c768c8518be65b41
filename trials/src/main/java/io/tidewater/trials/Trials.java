package io.tidewater.trials;

import io.tidewater.sandbox.command.Main;
import io.tidewater.trials.live.LiveTestCommand;
import io.tidewater.trials.soak.SoakCommand;
import picocli.CommandLine.Command;

/** The entry point of {@code ./tidewater soak} and {@code ./tidewater live-test}. */
@Command(
    name = "tidewater",
    subcommands = {SoakCommand.class, LiveTestCommand.class})
public final class Trials {
  private Trials() {}

  public static void main(String[] args) {
    System.exit(Main.run(new Trials(), args));
  }
}
