package io.tidewater.sink.files;

import com.google.common.collect.Iterables;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;

/**
 * Guesses which columns a Parquet dictionary cannot help. Parquet finds that out by filling one in
 * each row group and encoding its values again, which took an eighth of a copy of wide rows.
 */
final class Dictionaries {
  private static final int LEAST_SAMPLE = 100;
  private static final int LARGEST_SAMPLE = 500;

  private Dictionaries() {}

  /** Properties that turn the dictionary off where no value among the first rows comes twice. */
  static Map<String, String> pointless(Schema schema, List<StoredRow> rows) {
    Map<String, String> properties = new HashMap<>();
    int width = rows.size() < LEAST_SAMPLE ? 0 : rows.get(0).cells().length;
    for (int column = 0; column < width; column++) {
      if (schema.columns().get(column).type().isPrimitiveType() && allDiffer(rows, column)) {
        properties.put(
            TableProperties.PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX
                + schema.columns().get(column).name(),
            "false");
      }
    }
    return properties;
  }

  private static boolean allDiffer(List<StoredRow> rows, int column) {
    Set<Object> seen = new HashSet<>();
    for (StoredRow row : Iterables.limit(rows, LARGEST_SAMPLE)) {
      Object cell = column < row.cells().length ? row.cells()[column] : null;
      if (cell != null && !seen.add(cell)) {
        return false;
      }
    }
    return seen.size() >= LEAST_SAMPLE;
  }
}
