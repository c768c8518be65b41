package io.tidewater.simulation;

import io.tidewater.source.journal.Journal;
import java.util.HashMap;
import java.util.Map;

/** A journal that outlives the runs that claim it. */
final class FakeJournal {
  /** Ends a run that a newer one has shut out. */
  static final class Fenced extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final Map<String, String> entries = new HashMap<>();
  private int claims;

  Journal open() {
    return new Journal() {
      private int claim;

      @Override
      public Map<String, String> claim() {
        claim = ++claims;
        return entries;
      }

      @Override
      public void write(Map<String, String> written) {
        // As in Kafka, the write lands before the writer learns that it is out.
        entries.putAll(written);
        if (claim != claims) {
          throw new Fenced();
        }
      }

      @Override
      public void close() {}
    };
  }
}
