package io.tidewater.sink.upkeep;

import com.google.common.math.LongMath;
import io.tidewater.sink.files.NewFiles;
import io.tidewater.sink.files.TableFile;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.PartitionMap;

/**
 * Chooses the files to compact. Only files of like size are merged, so a row is rewritten a few
 * times at most.
 */
public final class CompactionPlan {
  private static final int FILES_A_MERGE = 8;
  // Below this, a file's size is mostly its footer.
  private static final long TINY_BYTES = 128 << 10;
  private static final double HEAVILY_DELETED = 0.4;
  private static final long LEAST_DELETED = 1_000;
  private static final int MOST_FILES = 500;

  private CompactionPlan() {}

  /** Groups of files in one partition, of which each becomes one file. */
  public static List<List<TableFile>> of(Table table, Collection<TableFile> files) {
    long target = NewFiles.targetBytes(table);
    PartitionMap<List<TableFile>> partitions = PartitionMap.create(table.specs());
    for (TableFile file : files) {
      partitions
          .computeIfAbsent(file.data().specId(), file.data().partition(), ArrayList::new)
          .add(file);
    }
    List<List<TableFile>> groups = new ArrayList<>();
    long bytes = 0;
    int count = 0;
    for (List<TableFile> partition : partitions.values()) {
      List<TableFile> group = choose(table, partition, target);
      if (!group.isEmpty() && bytes < target && count < MOST_FILES) {
        groups.add(group);
        bytes += group.stream().mapToLong(file -> file.data().fileSizeInBytes()).sum();
        count += group.size();
      }
    }
    return groups;
  }

  private static List<TableFile> choose(Table table, List<TableFile> files, long target) {
    Map<Integer, List<TableFile>> tiers = new TreeMap<>();
    Set<TableFile> due = new LinkedHashSet<>();
    for (TableFile file : files) {
      long bytes = file.data().fileSizeInBytes();
      long deleted =
          file.deletes().isEmpty() ? 0 : file.data().recordCount() - file.liveRows(table.io());
      if (deleted >= LEAST_DELETED && deleted >= HEAVILY_DELETED * file.data().recordCount()) {
        due.add(file);
      } else if (bytes < target / 4) {
        tiers
            .computeIfAbsent(
                (LongMath.log2(1 + bytes / TINY_BYTES, RoundingMode.FLOOR) + 2) / 3,
                unused -> new ArrayList<>())
            .add(file);
      }
    }
    tiers.values().stream().filter(tier -> tier.size() >= FILES_A_MERGE).forEach(due::addAll);
    List<TableFile> group = new ArrayList<>();
    long bytes = 0;
    long rows = 0;
    for (TableFile file : due) {
      rows += file.data().recordCount();
      if (bytes < target && rows <= Integer.MAX_VALUE && group.size() < MOST_FILES) {
        group.add(file);
        bytes += file.data().fileSizeInBytes();
      }
    }
    return group;
  }
}
