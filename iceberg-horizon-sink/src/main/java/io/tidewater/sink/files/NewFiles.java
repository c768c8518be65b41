package io.tidewater.sink.files;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.OutputFile;

/** Names and settings for the files written to a table. */
final class NewFiles {
  /** Each open file buffers a row group, and a task has many open. */
  static final long ROW_GROUP_BYTES = 32 << 20;

  private static final Map<String, String> DEFAULTS =
      Map.of(
          TableProperties.PARQUET_COMPRESSION,
          "zstd",
          TableProperties.PARQUET_COMPRESSION_LEVEL,
          "1",
          // A larger dictionary misses the CPU's cache on each value, and zstd does nearly as well.
          TableProperties.PARQUET_DICT_SIZE_BYTES,
          "65536",
          TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
          Long.toString(ROW_GROUP_BYTES),
          TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT,
          "1");

  private NewFiles() {}

  static OutputFile create(Table table, String suffix) {
    return table
        .io()
        .newOutputFile(table.locationProvider().newDataLocation(UUID.randomUUID() + suffix));
  }

  static Map<String, String> properties(Table table) {
    Map<String, String> properties = new HashMap<>(DEFAULTS);
    properties.putAll(table.properties());
    return properties;
  }
}
