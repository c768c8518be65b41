package io.tidewater.sink.delta;

import io.tidewater.sink.files.RowFiles;
import io.tidewater.sink.files.RowView;
import io.tidewater.sink.files.StoredRow;
import io.tidewater.sink.files.Target;
import io.tidewater.sink.index.KeyHasher;
import io.tidewater.sink.index.Merge;
import io.tidewater.sink.index.RunWriter;
import io.tidewater.sink.index.Shelf;
import io.tidewater.sink.index.Sorter;
import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.stream.Halt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;

/**
 * Writes rows of one layout into a revision. Those of a partitioned table are first sorted on disk,
 * so few files are open however many partitions there are.
 */
final class NewRows implements AutoCloseable {
  private static final int MAX_PARTITIONS = 10_000;

  private final Revision revision;
  private final Layout layout;
  private final PartitionSpec spec;
  private final Long syncedMicros = StoredRow.nowMicros();
  private final KeyHasher hasher;
  private final RowView view;
  private final PartitionKey partition;
  private final Map<PartitionKey, Integer> partitions = new HashMap<>();
  private final List<Target> targets = new ArrayList<>();
  private final Shelf shelf;
  private final RowShelf waiting;
  private final Sorter byPartition;
  private final RowFiles files;
  private final Sorter keys;

  NewRows(Revision revision, Layout layout) {
    LiveFiles live = revision.live();
    this.revision = revision;
    this.layout = layout;
    // Bound anew, since a transform keeps the type that its column had before this commit widened
    // it.
    this.spec =
        PartitionSpecParser.fromJson(
            layout.schema(), PartitionSpecParser.toJson(revision.table().spec()));
    this.hasher = new KeyHasher(layout.shape());
    this.view = new RowView(layout);
    this.partition = new PartitionKey(spec, layout.schema());
    this.shelf = new Shelf(live.directory());
    this.waiting = new RowShelf(shelf, layout);
    this.byPartition = new Sorter(live.directory());
    this.files = new RowFiles(revision::table, live.fileNumbers(), live.threads());
    this.keys = new Sorter(live.directory());
    if (spec.isUnpartitioned()) {
      targets.add(new Target(layout, spec, null, syncedMicros));
    }
  }

  void add(StoredRow row) {
    if (spec.isUnpartitioned()) {
      write(targets.get(0), row);
      return;
    }
    partition.partition(view.show(row, syncedMicros));
    Integer number = partitions.get(partition);
    if (number == null) {
      number = targets.size();
      if (number == MAX_PARTITIONS) {
        throw new Halt(
            revision.live().name(),
            "one commit would write to over " + MAX_PARTITIONS + " partitions",
            "Give it a coarser partition-by, such as month in place of day, or a bucket");
      }
      PartitionKey copy = partition.copy();
      partitions.put(copy, number);
      targets.add(new Target(layout, spec, copy, syncedMicros));
    }
    byPartition.add(number, 0, waiting.add(row, 0));
  }

  /** Adds the files and their keys to the revision. */
  void finish() {
    for (Merge order = new Merge(byPartition.runs()); order.hasEntry(); ) {
      Target target = targets.get((int) order.high());
      write(target, waiting.get(order.take()).row());
    }
    revision.addFiles(files.endFiles());
    try (RunWriter entries = new RunWriter(revision.live().directory())) {
      for (Merge order = new Merge(keys.runs()); order.hasEntry(); ) {
        long high = order.high();
        long low = order.low();
        entries.add(high, low, files.ref(order.take()));
      }
      revision.addKeys(List.of(entries.finish()));
    }
  }

  private void write(Target target, StoredRow row) {
    long number = files.add(target, row);
    if (row.isIndexed(layout)) {
      hasher.hash(row.cells());
      keys.add(hasher.high(), hasher.low(), number);
    }
  }

  @Override
  public void close() {
    try (shelf;
        byPartition;
        keys) {
      files.close();
    }
  }
}
