package io.tidewater.sink.layout;

import io.tidewater.format.Column;
import io.tidewater.format.MergeMode;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The settings that decide a table's columns.
 *
 * @param renames by a column's name in MySQL, in lower case, its name in Iceberg
 * @param keyHash the name of the column with a hash of the key, or empty
 */
public record Form(NameCase names, WriteMode mode, Map<String, String> renames, String keyHash) {
  public static Form plain(NameCase names) {
    return new Form(names, WriteMode.MIRROR, Map.of(), "");
  }

  /** The name in Iceberg of one of the source's columns. */
  public String column(String name) {
    return names.of(renames.getOrDefault(name.toLowerCase(Locale.ROOT), name));
  }

  public boolean isRenamed(String name) {
    return renames.containsKey(name.toLowerCase(Locale.ROOT));
  }

  public List<Added> added() {
    List<Added> added =
        new ArrayList<>(List.of(Added.OP, Added.SOURCE_TS, Added.SYNCED_AT, Added.INVALID_VALUES));
    if (mode == WriteMode.HISTORY) {
      added.add(Added.VALID_FROM);
    }
    mode.state().ifPresent(added::add);
    if (!keyHash.isEmpty()) {
      added.add(Added.KEY_HASH);
    }
    return added;
  }

  /** Whether the table can hold rows that MySQL no longer has. */
  public boolean keepsPast(TableShape shape) {
    return mode != WriteMode.MIRROR
        || shape.merge() == MergeMode.INSERT
        || shape.merge() == MergeMode.UPDATE;
  }

  /** Refuses a shape in which two columns would get the same name. */
  public void check(TableName table, TableShape shape) {
    Map<String, String> taken = new HashMap<>();
    for (Column column : shape.columns()) {
      String other = taken.put(column(column.name()), column.name());
      if (other != null) {
        throw new ReplicationException(
            table,
            "its columns " + other + " and " + column.name() + " collide as " + column(other),
            "Keep them apart with iceberg.tables.rename-columns or iceberg.names.case, or exclude"
                + " one, and restart this task");
      }
    }
  }
}
