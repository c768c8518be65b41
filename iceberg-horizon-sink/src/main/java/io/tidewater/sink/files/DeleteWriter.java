package io.tidewater.sink.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.Parquet;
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
    PositionDeleteWriter<Void> writer =
        BareHadoop.configure(() -> Parquet.writeDeletes(NewFiles.create(table, "-deletes.parquet")))
            .setAll(NewFiles.properties(table))
            .metricsConfig(MetricsConfig.forPositionDelete())
            .withSpec(table.specs().get(data.specId()))
            .withPartition(data.partition())
            .buildPositionWriter();
    try (writer) {
      Utf8 path = new Utf8(data.location());
      PositionDelete<Void> delete = PositionDelete.create();
      positions.forEach((IntConsumer) position -> writer.write(delete.set(path, position)));
    }
    return writer.toDeleteFile();
  }

  private static DeleteFile vector(Table table, DataFile data, RoaringBitmap positions)
      throws IOException {
    BaseDVFileWriter writer =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PUFFIN).build(),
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
