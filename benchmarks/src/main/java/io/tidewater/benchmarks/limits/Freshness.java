package io.tidewater.benchmarks.limits;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.tidewater.benchmarks.race.Gtids;
import io.tidewater.benchmarks.tables.Rows;
import io.tidewater.benchmarks.tables.Shape;
import io.tidewater.sandbox.pipeline.Pipeline;
import io.tidewater.sink.stream.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** Times each of a steady flow of transactions from MySQL's commit to Iceberg's. */
public final class Freshness {
  private static final int ROWS_A_TRANSACTION = 10;
  private static final Pattern METADATA_FILE = Pattern.compile("/(\\d+)-[^/]*\\.metadata\\.json$");

  private record Written(int table, long number, long millis) {}

  private final Pipeline pipeline;
  private final List<Rows> tables = new ArrayList<>();
  private final List<Written> written = new ArrayList<>();

  public Freshness(Pipeline pipeline, int tableCount, long rowsEach) {
    this.pipeline = pipeline;
    for (int i = 0; i < tableCount; i++) {
      tables.add(new Rows(pipeline.session(), name(i), Shape.orders()));
      tables.get(i).load(rowsEach);
    }
  }

  public static String name(int table) {
    return "t" + table;
  }

  public void copy() {
    pipeline.deploy();
    for (int i = 0; i < tables.size(); i++) {
      await(i, progress -> progress.phase() == Progress.Phase.LIVE);
    }
  }

  /** Writes to the tables in turn, waits for their commits, and returns the changes a second. */
  public double write(int changesASecond, Duration duration) {
    long number = Gtids.last(pipeline.session());
    long start = System.nanoTime();
    long changes = 0;
    for (int turn = 0; System.nanoTime() - start < duration.toNanos(); turn++) {
      LockSupport.parkNanos(start + changes * 1_000_000_000 / changesASecond - System.nanoTime());
      int table = turn % tables.size();
      changes += tables.get(table).transaction(ROWS_A_TRANSACTION);
      written.add(new Written(table, ++number, System.currentTimeMillis()));
    }
    double rate = changes * 1e9 / (System.nanoTime() - start);
    checkState(number == Gtids.last(pipeline.session()), "Something else wrote to MySQL");
    String server = Gtids.server(pipeline.session());
    for (Written last :
        written.subList(Math.max(0, written.size() - tables.size()), written.size())) {
      await(last.table, progress -> progress.position().contains(server, last.number));
    }
    return rate;
  }

  /** The median, the 99th percentile and the longest of the waits. */
  public String waits() {
    String server = Gtids.server(pipeline.session());
    List<NavigableMap<Long, Long>> commits =
        IntStream.range(0, tables.size()).mapToObj(table -> commits(table, server)).toList();
    double[] seconds =
        written.stream()
            .mapToDouble(one ->
                (requireNonNull(commits.get(one.table).ceilingEntry(one.number)).getValue()
                        - one.millis)
                    / 1e3)
            .sorted()
            .toArray();
    return String.format(
        Locale.ROOT,
        "median %.1f s, 99th percentile %.1f s, longest %.1f s",
        seconds[seconds.length / 2],
        seconds[seconds.length * 99 / 100],
        seconds[seconds.length - 1]);
  }

  /**
   * By its last transaction, when the catalog stored each commit. A snapshot's own time is earlier.
   */
  private NavigableMap<Long, Long> commits(int number, String server) {
    Table table = pipeline.table(name(number)).orElseThrow();
    Map<Long, Long> stored = new HashMap<>();
    for (FileInfo file :
        ((SupportsPrefixOperations) table.io()).listPrefix(table.location() + "/metadata/")) {
      Matcher version = METADATA_FILE.matcher(file.location());
      if (version.find()) {
        stored.merge(Long.valueOf(version.group(1)), file.createdAtMillis(), Math::max);
      }
    }
    NavigableMap<Long, Long> commits = new TreeMap<>();
    for (Snapshot snapshot : table.snapshots()) {
      commits.merge(
          Gtids.progress(snapshot).position().last(server),
          requireNonNull(stored.get(snapshot.sequenceNumber())),
          Math::min);
    }
    return commits;
  }

  private void await(int table, Predicate<Progress> reached) {
    pipeline.await(
        "a commit to " + name(table),
        () ->
            pipeline
                .table(name(table))
                .map(Table::currentSnapshot)
                .map(Gtids::progress)
                .filter(reached)
                .isPresent());
  }
}
