package io.tidewater.trials.soak;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableList;
import io.tidewater.sandbox.compare.IcebergRows;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;

/** Reads every snapshot of one book's Iceberg table, once and in order. */
final class Auditor {
  private static final List<String> COLUMNS = List.of("slot", "balance", "version");

  private final Pipeline pipeline;
  private final Book book;
  private final Ledger ledger = new Ledger(Book.SLOTS, Book.OPENING_BALANCE);
  // By a data file and its deletes. A commit leaves most of them as they were.
  private Map<Set<String>, List<Ledger.Row>> lastRead = Map.of();
  private long sequenceNumber;
  private long changes;

  Auditor(Pipeline pipeline, Book book) {
    this.pipeline = pipeline;
    this.book = book;
  }

  int checked() {
    return ledger.checked();
  }

  /** Grows with each change in MySQL that has arrived. */
  long changes() {
    return changes;
  }

  /** Checks the snapshots that are new, and returns the table as it was then. */
  Optional<Table> catchUp() {
    Optional<Table> table = pipeline.table(book.table());
    table.ifPresent(this::check);
    return table;
  }

  private void check(Table table) {
    for (Snapshot snapshot :
        ImmutableList.sortedCopyOf(
            Comparator.comparingLong(Snapshot::sequenceNumber), table.snapshots())) {
      if (snapshot.sequenceNumber() > sequenceNumber) {
        sequenceNumber++;
        checkState(
            snapshot.sequenceNumber() == sequenceNumber,
            "Snapshot number %s of %s is missing",
            sequenceNumber,
            book.table());
        List<Ledger.Row> rows = read(table, snapshot);
        Optional<String> fault = ledger.fault(rows);
        checkState(
            fault.isEmpty(),
            "Snapshot %s (number %s) of %s is wrong: %s",
            snapshot.snapshotId(),
            sequenceNumber,
            book.table(),
            fault.orElse(""));
        changes = rows.stream().mapToLong(Ledger.Row::version).sum();
      }
    }
    Snapshot current = table.currentSnapshot();
    checkState(
        (current == null ? 0 : current.sequenceNumber()) == sequenceNumber,
        "The table %s has gone back from snapshot number %s",
        book.table(),
        sequenceNumber);
  }

  private List<Ledger.Row> read(Table table, Snapshot snapshot) {
    Map<Set<String>, List<Ledger.Row>> read = new HashMap<>();
    List<Ledger.Row> all = new ArrayList<>();
    for (FileScanTask file : IcebergRows.files(table, snapshot)) {
      Set<String> key = new HashSet<>(Set.of(file.file().location()));
      file.deletes().forEach(deletes -> key.add(deletes.location()));
      List<Ledger.Row> rows = lastRead.get(key);
      rows = rows == null ? read(table, file) : rows;
      read.put(key, rows);
      all.addAll(rows);
    }
    lastRead = read;
    return all;
  }

  private static List<Ledger.Row> read(Table table, FileScanTask file) {
    List<Ledger.Row> rows = new ArrayList<>();
    IcebergRows.forEach(
        table,
        file,
        COLUMNS,
        row ->
            rows.add(new Ledger.Row((Integer) row.get(0), (Long) row.get(1), (Long) row.get(2))));
    return rows;
  }
}
