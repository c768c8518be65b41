package io.tidewater.integration.workload;

import io.tidewater.sandbox.mysql.SqlFailure;
import java.util.function.Consumer;

/** Plays a workload line by line, and keeps what it played in the format of a case file. */
public final class Script {
  // Lower numbers are the driver's own, as for a broken connection.
  private static final int FIRST_SERVER_ERROR = 1000;
  private static final int SYNTAX_ERROR = 1064;

  private final Consumer<String> player;
  private final StringBuilder text = new StringBuilder();
  private int tried;
  private int accepted;

  public Script(Consumer<String> player) {
    this.player = player;
  }

  /**
   * Runs a statement. One that MySQL refuses is kept as a comment, unless the generator is at
   * fault.
   */
  void attempt(String statement) {
    tried++;
    try {
      player.accept(statement);
      accepted++;
      text.append(statement).append(";\n");
    } catch (SqlFailure e) {
      text.append("-- Refused with error ")
          .append(e.code())
          .append(": ")
          .append(statement)
          .append('\n');
      if (e.code() < FIRST_SERVER_ERROR || e.code() == SYNTAX_ERROR) {
        throw e;
      }
    }
  }

  /** Runs a statement that must succeed. */
  void require(String statement) {
    text.append(statement).append(";\n");
    player.accept(statement);
  }

  void directive(String name) {
    text.append("-- @").append(name).append('\n');
    player.accept("-- @" + name);
  }

  /** The share of attempted statements that MySQL took. */
  public double acceptedShare() {
    return (double) accepted / tried;
  }

  public String text() {
    return text.toString();
  }
}
