package io.tidewater.trials.live;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.RESTException;

/** A question, and the calls that answer it. */
record Probe(String question, Callable<String> calls) {
  /** A refusal is an answer too. Any other failure is told apart from one. */
  String answer() {
    try {
      return calls.call();
    } catch (RESTException | CommitFailedException | CommitStateUnknownException e) {
      return (e.getCause() instanceof IOException ? "no answer: " : "refused: ") + describe(e);
    } catch (Exception e) {
      return "no answer: " + describe(e);
    }
  }

  /** For a change that the catalog took: whether the next load shows it. */
  static String accepted(boolean kept) {
    return kept ? "accepted and kept" : "accepted, but not kept";
  }

  private static String describe(Exception e) {
    String line = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    return e.getClass().getSimpleName() + ": " + Ascii.truncate(line, 200, "...");
  }
}
