package io.tidewater.integration;

import com.google.common.base.Splitter;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Plays SQL with directives such as {@code -- @sync} through a pipeline; docs/sandbox.md lists
 * them.
 */
final class CasePlayer {
  private static final Pattern DIRECTIVE = Pattern.compile("(?m)^-- @([\\w-]+) *(.*)$");
  // When this table's row arrives the pipeline is up, also in a case that starts with no table.
  private static final String READY = "case_ready";

  private final Pipeline pipeline;

  CasePlayer(Pipeline pipeline) {
    this.pipeline = pipeline;
    pipeline.execute(
        "CREATE TABLE %1$s (id INT PRIMARY KEY); INSERT INTO %1$s VALUES (1)".formatted(READY));
  }

  /** Plays a whole case, or the next part of one. */
  void play(String script) {
    Matcher directive = DIRECTIVE.matcher(script);
    int from = 0;
    while (directive.find()) {
      execute(script.substring(from, directive.start()));
      follow(directive.group(1), directive.group(2).strip());
      from = directive.end();
    }
    execute(script.substring(from));
  }

  /**
   * Requires equal tables, and again after one more trip, in which a late duplicate would arrive.
   */
  void finish() {
    pipeline.awaitEqual();
    pipeline.execute("UPDATE " + READY + " SET id = id + 1");
    pipeline.awaitEqual();
  }

  private void execute(String sql) {
    if (sql.lines().anyMatch(line -> !line.isBlank() && !line.startsWith("--"))) {
      pipeline.execute(sql);
    }
  }

  private void follow(String directive, String argument) {
    switch (directive) {
      case "capture" ->
          pipeline.capture(Splitter.on(' ').omitEmptyStrings().splitToList(argument + " " + READY));
      case "stream" -> {
        pipeline.deploy();
        pipeline.awaitEqual();
      }
      case "sync" -> pipeline.awaitEqual();
      case "stop-source" -> pipeline.stopSource();
      case "start-source" -> pipeline.resumeSource();
      default -> throw new IllegalArgumentException("Unknown directive @" + directive);
    }
  }
}
