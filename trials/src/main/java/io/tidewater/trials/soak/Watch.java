package io.tidewater.trials.soak;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.Table;

/** Waits, and meanwhile checks each new snapshot and that no task has failed. */
final class Watch {
  private final Pipeline pipeline;
  private final Map<Book, Auditor> auditors = new EnumMap<>(Book.class);

  Watch(Pipeline pipeline) {
    this.pipeline = pipeline;
    for (Book book : Book.values()) {
      auditors.put(book, new Auditor(pipeline, book));
    }
  }

  void await(String what, BooleanSupplier condition) {
    pipeline.await(what, condition);
    audit();
  }

  /** Waits until more transfers have arrived in each table. */
  void awaitProgress() {
    audit();
    Map<Auditor, Long> before = Maps.toMap(auditors.values(), Auditor::changes);
    pipeline.await(
        "more transfers to arrive in each table",
        () -> {
          audit();
          return before.entrySet().stream()
              .allMatch(
                  seen -> seen.getKey().checked() > 0 && seen.getKey().changes() > seen.getValue());
        });
  }

  /** The table at a point up to which all its snapshots have been checked. */
  Table audited(Book book) {
    return requireNonNull(auditors.get(book)).catchUp().orElseThrow();
  }

  void audit() {
    auditors.values().forEach(Auditor::catchUp);
  }

  int snapshotsChecked() {
    return auditors.values().stream().mapToInt(Auditor::checked).sum();
  }
}
