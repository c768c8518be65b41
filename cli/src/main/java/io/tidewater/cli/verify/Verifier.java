package io.tidewater.cli.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.tidewater.cli.print.Faults;
import io.tidewater.cli.print.Screen;
import io.tidewater.cli.print.Texts;
import io.tidewater.cli.read.IcebergTables;
import io.tidewater.cli.read.MySqlTables;
import io.tidewater.format.Column;
import io.tidewater.format.Jobs;
import io.tidewater.format.Mark;
import io.tidewater.format.MergeMode;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.stream.Progress;
import io.tidewater.source.poll.Sync;
import io.tidewater.source.value.RowMapping;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Compares one snapshot with MySQL as it is while being read. A difference counts only if the
 * table's topic, from that snapshot to the end of the read, has no change to its key.
 */
final class Verifier {
  private static final int ATTEMPTS = 3;

  private final MySqlTables mysql;
  private final IcebergTables iceberg;
  private final CatchUp catchUp;
  private final Screen screen;
  private final int keysShown;

  Verifier(
      MySqlTables mysql, IcebergTables iceberg, CatchUp catchUp, Screen screen, int keysShown) {
    this.mysql = mysql;
    this.iceberg = iceberg;
    this.catchUp = catchUp;
    this.screen = screen;
    this.keysShown = keysShown;
  }

  Verdict verify(TableName table) {
    List<String> key = List.of();
    try {
      for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        try (Attempt one =
            new Attempt(catchUp.awaitSink(table, Mark.NONE), mysql.mapping(table), key)) {
          Optional<Verdict> verdict = one.run();
          if (verdict.isPresent()) {
            return verdict.get();
          }
          key = one.touched.streamedKey();
        }
      }
      throw new Unsettled(
          "It was altered, emptied or copied again during each of " + ATTEMPTS + " tries.");
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(Verifier.class).info("Cannot judge {}", table, e);
      return Verdict.without(table, Verdict.UNKNOWN, Faults.describe(e));
    }
  }

  private final class Attempt implements AutoCloseable {
    private final TableName table;
    private final IcebergTables.Version version;
    private final Progress progress;
    private final RowMapping mapping;
    private final TableShape shape;
    private final @Nullable Sync sync;
    private final Layout layout;
    private final Balance balance;
    private final Touched touched;
    private long changing;

    /** Among several unique keys, the source may have kept to another than MySQL suggests now. */
    Attempt(IcebergTables.Version version, RowMapping mapping, List<String> streamedKey) {
      this.table = version.name();
      this.version = version;
      this.progress = requireNonNull(version.progress());
      this.mapping = mapping;
      TableShape listed = mapping.shape();
      List<Integer> key =
          streamedKey.stream()
              .flatMap(
                  name -> listed.columns().stream().filter(column -> column.name().equals(name)))
              .map(Column::id)
              .toList();
      this.sync = mysql.sync(table).orElse(null);
      this.shape =
          new TableShape(
              listed.columns(),
              key.isEmpty() ? listed.key() : key,
              listed.doc(),
              sync == null ? null : sync.merge());
      this.layout =
          Layout.fresh(
              shape,
              iceberg.form(version),
              version.metadata().schema(),
              version.metadata().lastColumnId());
      this.balance = new Balance(shape);
      this.touched = new Touched(shape, progress);
    }

    /** Empty if the table must be read again. */
    Optional<Verdict> run() {
      Set<String> odd = oddColumns();
      if (!odd.isEmpty()) {
        return isExplained()
            ? Optional.empty()
            : Optional.of(
                Verdict.without(
                    table, Verdict.DIFFERENT, "Only one side has the columns " + odd + "."));
      }
      if (!readBoth()) {
        isExplained();
        return Optional.empty();
      }
      Evidence evidence = new Evidence(shape, keysShown);
      LongAdder suspects = new LongAdder();
      compare(mismatch -> suspects.increment());
      if (suspects.sum() > 0) {
        if (isExplained()) {
          return Optional.empty();
        }
        sift(evidence);
      }
      return Optional.of(
          new Verdict(
              table.toString(),
              evidence.count() == 0 ? Verdict.EQUAL : Verdict.DIFFERENT,
              balance.rows(Balance.IN_MYSQL),
              changing,
              evidence.count(),
              evidence.keys(),
              sync == null || evidence.count() == 0
                  ? ""
                  : "It is polled, so it lacks what MySQL changed after its last run, and what a"
                      + " cursor cannot see until its next reconciliation."));
    }

    /** Leaves out the differences that a sync is told to leave. */
    private void compare(Consumer<Balance.Mismatch> out) {
      balance.compare(mismatch -> {
        if (shape.merge() == MergeMode.INSERT
            ? mismatch.stored() == 0
            : shape.merge() != MergeMode.UPDATE
                || (mismatch.missing() > 0 && mismatch.extra() > 0)) {
          out.accept(mismatch);
        }
      });
    }

    private Set<String> oddColumns() {
      Function<List<Types.NestedField>, Set<String>> texts =
          fields ->
              fields.stream()
                  .map(field -> field.name() + " " + field.type())
                  .collect(Collectors.toSet());
      return new TreeSet<>(
          Sets.symmetricDifference(
              texts.apply(layout.schema().columns()),
              texts.apply(version.metadata().schema().columns())));
    }

    /** Returns false if MySQL's table changed its shape meanwhile. */
    private boolean readBoth() {
      CompletableFuture<?> stored =
          CompletableFuture.runAsync(
              () -> iceberg.scan(version, layout, () -> balance.intake(Balance.IN_ICEBERG)),
              job -> new Thread(job).start());
      try {
        return mysql.scan(
            mapping,
            progress.position(),
            balance.intake(Balance.IN_MYSQL),
            () -> {
              showProgress();
              return stored.isCompletedExceptionally();
            });
      } catch (IllegalStateException e) {
        if (mysql.mapping(table).shape().equals(mapping.shape())) {
          throw e;
        }
        return false;
      } finally {
        while (!stored
            .handle((done, fault) -> true)
            .completeOnTimeout(false, 200, TimeUnit.MILLISECONDS)
            .join()) {
          showProgress();
        }
        Jobs.await(stored);
      }
    }

    private void showProgress() {
      screen.note(() -> {
        Map<String, String> summary = version.table().currentSnapshot().summary();
        long rows =
            PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_RECORDS_PROP, 0)
                - PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_POS_DELETES_PROP, 0);
        long read = balance.rows(Balance.IN_MYSQL);
        return table
            + " "
            + Texts.bar(read + balance.rows(Balance.IN_ICEBERG), 2 * rows)
            + "  "
            + Texts.count(read, "row");
      });
    }

    /**
     * Learns what happened since the snapshot, and returns whether that calls for another attempt.
     * Changes excuse a difference only if the sink does commit them.
     */
    private boolean isExplained() {
      if (sync == null) {
        catchUp.awaitSource(table, progress.topic());
      } else {
        catchUp.awaitRun(table);
      }
      touched.read(catchUp.topics());
      catchUp.awaitSink(table, touched.last());
      return touched.hasMoved();
    }

    private void sift(Evidence evidence) {
      if (touched.hasCascades()) {
        iceberg.scan(version, layout, () -> touched::noteIfCascaded);
      }
      LongUnaryOperator writes = touched.writes();
      compare(mismatch -> {
        if (mismatch.isExplainedBy(writes.applyAsLong(mismatch.key()), shape.keyed())) {
          changing++;
        } else {
          evidence.add(mismatch);
        }
      });
      if (evidence.lacks(Balance.IN_ICEBERG)) {
        screen.note(() -> table + ": finding the keys that differ");
        iceberg.scan(version, layout, () -> evidence.search(Balance.IN_ICEBERG));
      }
      if (evidence.lacks(Balance.IN_MYSQL)) {
        mysql.scan(
            mapping,
            progress.position(),
            evidence.search(Balance.IN_MYSQL),
            () -> !evidence.lacks(Balance.IN_MYSQL));
      }
    }

    @Override
    public void close() {
      balance.close();
      touched.close();
    }
  }
}
