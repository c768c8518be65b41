package io.tidewater.sandbox.command;

import com.google.common.base.Throwables;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point of {@code ./tidewater sandbox} and {@code ./tidewater demo}. */
@Command(
    name = "tidewater",
    subcommands = {SandboxCommand.class, DemoCommand.class})
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(run(new Main(), args));
  }

  /** Runs a picocli command. A failure that explains itself is shown without a stack trace. */
  public static int run(Object command, String[] args) {
    return new CommandLine(command)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler((failure, line, parsed) -> {
          boolean explained =
              failure instanceof IllegalStateException
                  || failure instanceof IllegalArgumentException;
          line.getErr()
              .println(
                  explained ? failure.getMessage() : Throwables.getStackTraceAsString(failure));
          return CommandLine.ExitCode.SOFTWARE;
        })
        .execute(args);
  }
}
