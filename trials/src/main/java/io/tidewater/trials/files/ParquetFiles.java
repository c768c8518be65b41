package io.tidewater.trials.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;

/** New files beneath a table, with the table's settings, which are not committed yet. */
public final class ParquetFiles {
  private ParquetFiles() {}

  public static OutputFile create(Table table, String suffix) {
    return table
        .io()
        .newOutputFile(table.locationProvider().newDataLocation(UUID.randomUUID() + suffix));
  }

  /** Each row has a value for each of the schema's columns. */
  public static DataFile write(Table table, Schema schema, List<? extends List<?>> rows) {
    try {
      DataWriter<Record> writer =
          Parquet.writeData(create(table, ".parquet"))
              .forTable(table)
              .schema(schema)
              .createWriterFunc(GenericParquetWriter::create)
              .overwrite()
              .build();
      try (writer) {
        for (List<?> row : rows) {
          Record record = GenericRecord.create(schema);
          for (int i = 0; i < row.size(); i++) {
            record.set(i, row.get(i));
          }
          writer.write(record);
        }
      }
      return writer.toDataFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
