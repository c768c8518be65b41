package io.tidewater.trials.soak;

import java.util.List;
import java.util.Optional;

/** Judges the states of one book, in the order of its snapshots. */
final class Ledger {
  record Row(int slot, long balance, long version) {}

  private final long[] versions;
  private final long total;
  private int checked;

  Ledger(int slots, long openingBalance) {
    versions = new long[slots];
    total = slots * openingBalance;
  }

  /** How many states it has passed, which leaves out those of the first copy. */
  int checked() {
    return checked;
  }

  /** What is wrong with the next state, if anything. */
  Optional<String> fault(List<Row> rows) {
    if (checked == 0 && rows.size() < versions.length) {
      return Optional.empty();
    }
    long slots = rows.stream().mapToInt(Row::slot).distinct().count();
    if (rows.size() != versions.length || slots != versions.length) {
      return Optional.of(
          "it has %d rows for %d of %d accounts".formatted(rows.size(), slots, versions.length));
    }
    long sum = rows.stream().mapToLong(Row::balance).sum();
    if (sum != total) {
      return Optional.of("its total balance is %d, and not %d".formatted(sum, total));
    }
    for (Row row : rows) {
      if (row.version < versions[row.slot]) {
        return Optional.of(
            "account %d went back from version %d to %d"
                .formatted(row.slot, versions[row.slot], row.version));
      }
      versions[row.slot] = row.version;
    }
    checked++;
    return Optional.empty();
  }
}
