package io.tidewater.sink.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.roaringbitmap.IntConsumer;
import org.roaringbitmap.RoaringBitmap;

/** Writes all the deletes of one data file: as positions in format 2, as a vector from 3 on. */
final class DeleteWriter {
  private DeleteWriter() {}

  static DeleteFile write(Table table, DataFile data, RoaringBitmap positions) {
    try {
      return TableUtil.formatVersion(table) >= 3
          ? vector(table, data, positions)
          : parquet(table, data, positions);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static DeleteFile parquet(Table table, DataFile data, RoaringBitmap positions)
      throws IOException {
    OutputFile file = NewFiles.create(table, "-deletes.parquet");
    PositionOutputStream out = file.create();
    ParquetMetadata footer = PositionFile.write(out, data.location(), positions);
    return FileMetadata.deleteFileBuilder(table.specs().get(data.specId()))
        .ofPositionDeletes()
        .withFormat(FileFormat.PARQUET)
        .withPath(file.location())
        .withPartition(data.partition())
        .withFileSizeInBytes(out.storedLength())
        .withMetrics(
            ParquetUtil.footerMetrics(footer, Stream.empty(), MetricsConfig.forPositionDelete()))
        .build();
  }

  private static DeleteFile vector(Table table, DataFile data, RoaringBitmap positions)
      throws IOException {
    BaseDVFileWriter writer =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(table, 0, 0)
                .format(FileFormat.PUFFIN)
                .operationId(NewFiles.name(table))
                .build(),
            path -> null);
    try (writer) {
      String path = data.location();
      var spec = table.specs().get(data.specId());
      positions.forEach(
          (IntConsumer) position -> writer.delete(path, position, spec, data.partition()));
    }
    return writer.result().deleteFiles().get(0);
  }
}
