package io.tidewater.cli.print;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import io.tidewater.format.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Where a command's results go, as text or as JSON. */
public final class Screen {
  private static final CharMatcher CONTROLS =
      CharMatcher.javaIsoControl().and(CharMatcher.isNot('\n'));
  private static final Duration NOTE_INTERVAL = Duration.ofSeconds(10);

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Spec @Nullable CommandSpec spec;

  private Instant nextNote = Instant.now().plusSeconds(1);
  private boolean noteShown;

  /** Shows one result: the value as a line of JSON, or else its text. */
  public void show(Object value, Supplier<String> text) {
    if (json) {
      line(Json.write(value));
    } else {
      text(text.get());
    }
  }

  /** Shows what JSON output has no place for. Names and values cannot steer the terminal. */
  public void text(String text) {
    if (!json) {
      line(CONTROLS.replaceFrom(text, '?'));
    }
  }

  public synchronized void line(String line) {
    eraseNote();
    command().getOut().println(line);
  }

  /** Whether the reader of a pipe has gone. */
  public boolean isClosed() {
    return command().getOut().checkError();
  }

  public void clear() {
    if (!json && isTerminal()) {
      command().getOut().print("\033[H\033[2J");
    }
  }

  /** Now and then, tells standard error how far the work has come. */
  public synchronized void note(Supplier<String> note) {
    if (Instant.now().isBefore(nextNote)) {
      return;
    }
    eraseNote();
    noteShown = isTerminal();
    nextNote = Instant.now().plus(noteShown ? Duration.ofMillis(500) : NOTE_INTERVAL);
    command()
        .getErr()
        .append(CONTROLS.replaceFrom(note.get(), '?'))
        .append(noteShown ? "" : "\n")
        .flush();
  }

  private void eraseNote() {
    if (noteShown) {
      command().getErr().append("\r\033[K").flush();
      noteShown = false;
    }
  }

  private CommandLine command() {
    return requireNonNull(spec).commandLine();
  }

  @SuppressWarnings("SystemConsoleNull") // Java 25 has no console without a terminal.
  private static boolean isTerminal() {
    return System.console() != null;
  }
}
