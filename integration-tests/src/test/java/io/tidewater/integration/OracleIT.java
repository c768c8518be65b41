package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Map;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The oracle judges every other test, so here it judges tables that are known to be right or wrong.
 */
@ExtendWith(SharedSandbox.class)
class OracleIT {
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(1, "_pos", Types.FloatType.get()),
          Types.NestedField.optional(2, "a.b c", Types.DateType.get()),
          Types.NestedField.optional(3, "_invalid_values", Types.BinaryType.get()),
          Types.NestedField.optional(
              4,
              "_invalid_values_",
              Types.MapType.ofOptional(5, 6, Types.StringType.get(), Types.StringType.get())));

  @AutoClose Pipeline pipeline;
  Table table;

  @BeforeEach
  void createEqualTables(Sandbox sandbox) throws IOException {
    pipeline = Pipeline.fresh(sandbox, "oracle");
    pipeline.execute(
        """
        SET sql_mode = 'ALLOW_INVALID_DATES';
        CREATE TABLE t (_pos FLOAT, `a.b c` DATE, _invalid_values POINT);
        INSERT INTO t VALUES (1.2345678, '2024-02-31', ST_SRID(POINT(1, 2), 4326));
        """);
    sandbox.catalog().createNamespace(Namespace.of(pipeline.database()));
    table = sandbox.catalog().createTable(TableIdentifier.of(pipeline.database(), "t"), SCHEMA);

    Record row = GenericRecord.create(table.schema());
    row.set(0, 1.2345678f);
    row.set(
        2,
        ByteBuffer.wrap(
            HexFormat.of().parseHex("0101000020e6100000000000000000f03f0000000000000040")));
    row.set(3, Map.of("a.b c", "2024-02-31"));
    DataWriter<Record> writer =
        Parquet.writeData(table.io().newOutputFile(table.location() + "/rows.parquet"))
            .forTable(table)
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      writer.write(row);
    }
    table.newAppend().appendFile(writer.toDataFile()).commit();
  }

  @Test
  void acceptsEqualTables() {
    assertThat(pipeline.difference()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t SELECT * FROM t",
        "DELETE FROM t",
        "UPDATE t SET _pos = 1.2345679",
        "UPDATE t SET `a.b c` = '2024-02-30'",
        "UPDATE t SET `a.b c` = NULL",
        "UPDATE t SET _invalid_values = POINT(1, 2)",
        "ALTER TABLE t MODIFY _pos DOUBLE",
        "ALTER TABLE t MODIFY `a.b c` DATE FIRST",
        "ALTER TABLE t ADD more INT",
        "CREATE TABLE u (id INT)"
      })
  void noticesWhatOnlyMySqlDid(String change) {
    pipeline.execute(change);

    assertThat(pipeline.difference()).isPresent();
  }

  @Test
  void refusesEqualityDeletes() {
    table
        .newRowDelta()
        .addDeletes(
            FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
                .ofEqualityDeletes(1)
                .withPath("deletes.parquet")
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build())
        .commit();

    assertThatThrownBy(pipeline::difference).hasMessageContaining("equality deletes");
  }
}
