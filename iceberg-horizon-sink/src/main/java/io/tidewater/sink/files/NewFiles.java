package io.tidewater.sink.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Names and settings for the files written to a table. */
public final class NewFiles {
  private static final long TARGET_FILE_BYTES = 128 << 20;
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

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
    return table.io().newOutputFile(table.locationProvider().newDataLocation(name(table) + suffix));
  }

  /** What the name of each file has that Tidewater wrote for this table, and of no other. */
  public static String mark(TableMetadata table) {
    return "-tw" + Hashing.murmur3_32_fixed().hashString(String.valueOf(table.uuid()), UTF_8);
  }

  static String name(Table table) {
    return UUID.randomUUID() + mark(((HasTableOperations) table).operations().current());
  }

  public static long targetBytes(Table table) {
    return PropertyUtil.propertyAsLong(
        table.properties(), TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, TARGET_FILE_BYTES);
  }

  /** Starts a data file. The table's properties go over the hints. */
  public static DataWriter<StructLike> open(
      Table table,
      Schema schema,
      PartitionSpec spec,
      @Nullable StructLike partition,
      Map<String, String> hints) {
    Map<String, String> properties = properties(table);
    try {
      return BareHadoop.configure(() -> Parquet.writeData(create(table, ".parquet")))
          .schema(schema)
          .setAll(hints)
          .withSpec(spec)
          .withPartition(partition)
          .setAll(properties)
          .metricsConfig(MetricsConfig.fromProperties(properties))
          .createWriterFunc(InternalWriter::createWriter)
          .build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Iceberg's escapes for odd names can collide in Parquet. Readers go by field id anyway. */
  public static Schema fileSchema(Schema schema) {
    if (schema.columns().stream().allMatch(field -> PLAIN_NAME.matcher(field.name()).matches())) {
      return schema;
    }
    return new Schema(
        schema.columns().stream()
            .map(field -> NestedField.from(field).withName("f" + field.fieldId()).build())
            .toList());
  }

  private static Map<String, String> properties(Table table) {
    Map<String, String> properties = new HashMap<>(DEFAULTS);
    properties.putAll(table.properties());
    return properties;
  }
}
