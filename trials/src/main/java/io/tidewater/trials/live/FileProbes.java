package io.tidewater.trials.live;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import io.tidewater.sandbox.compare.IcebergRows;
import io.tidewater.trials.files.ParquetFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinWriter;

/** Questions about snapshots and their files. */
final class FileProbes {
  private static final String KEY = "tidewater.probe";

  private final Scratch scratch;

  FileProbes(Scratch scratch) {
    this.scratch = scratch;
  }

  List<Probe> all() {
    List<Probe> all = new ArrayList<>();
    all.add(new Probe("A snapshot, a summary key and a property in one commit", this::progress));
    all.add(new Probe("Expiring a snapshot", this::expiry));
    all.add(new Probe("A replace snapshot", this::replace));
    all.add(new Probe("A statistics file", this::statistics));
    all.add(new Probe("An equality delete", this::equalityDelete));
    all.add(new Probe("One position delete file for two data files", this::wideDelete));
    for (String codec : List.of("snappy", "gzip", "uncompressed")) {
      all.add(
          appendWith(
              "A data file with codec " + codec, TableProperties.PARQUET_COMPRESSION, codec));
    }
    all.add(
        appendWith(
            "A data file with no metrics", TableProperties.DEFAULT_WRITE_METRICS_MODE, "none"));
    return all;
  }

  /** What the sink cannot do without. It throws unless a row is deleted and the other read back. */
  String roundTrip() throws IOException {
    Table table = scratch.table();
    DataFile file = Scratch.write(table);
    Scratch.pause();
    Stopwatch commit = Stopwatch.createStarted();
    table.newAppend().appendFile(file).commit();
    commit.stop();
    Scratch.commit(table, table.newRowDelta().addDeletes(deleteFirstRows(table, file)));
    List<List<Object>> rows = new ArrayList<>();
    IcebergRows.forEach(table, List.of("ID", "PRICE"), rows::add);
    checkState(
        rows.equals(Scratch.ROWS.subList(1, 2)), "The table's rows were read back as %s", rows);
    return "works; the data commit took " + commit.elapsed().toMillis() + " ms";
  }

  private String progress() {
    Table table = scratch.table();
    Transaction both = table.newTransaction();
    both.newAppend().appendFile(Scratch.write(table)).set(KEY, "1").commit();
    both.updateProperties().set(KEY, "1").commit();
    Scratch.pause();
    both.commitTransaction();
    table.refresh();
    return "summary key %s; property %s"
        .formatted(
            Probe.accepted(table.currentSnapshot().summary().containsKey(KEY)),
            Probe.accepted(table.properties().containsKey(KEY)));
  }

  private String expiry() {
    Table table = scratch.table();
    Scratch.fill(table);
    long first = table.currentSnapshot().snapshotId();
    Scratch.fill(table);
    Scratch.commit(
        table,
        table
            .expireSnapshots()
            .expireSnapshotId(first)
            .cleanupLevel(ExpireSnapshots.CleanupLevel.NONE));
    return Probe.accepted(table.snapshot(first) == null);
  }

  private String replace() {
    Table table = scratch.table();
    DataFile old = Scratch.fill(table);
    Scratch.commit(table, table.newRewrite().deleteFile(old).addFile(Scratch.write(table)));
    return Probe.accepted("replace".equals(table.currentSnapshot().operation()));
  }

  private String statistics() throws IOException {
    Table table = scratch.table();
    Scratch.fill(table);
    OutputFile file = ParquetFiles.create(table, ".stats");
    PuffinWriter writer = Puffin.write(file).build();
    writer.close();
    StatisticsFile statistics =
        new GenericStatisticsFile(
            table.currentSnapshot().snapshotId(),
            file.location(),
            writer.fileSize(),
            writer.footerSize(),
            List.of());
    Scratch.commit(table, table.updateStatistics().setStatistics(statistics));
    return Probe.accepted(!table.statisticsFiles().isEmpty());
  }

  private String equalityDelete() throws IOException {
    Table table = scratch.table();
    Scratch.fill(table);
    Schema key = table.schema().select("ID");
    EqualityDeleteWriter<Record> writer =
        deletes(table)
            .rowSchema(key)
            .equalityFieldIds(key.findField("ID").fieldId())
            .createWriterFunc(GenericParquetWriter::create)
            .buildEqualityWriter();
    try (writer) {
      writer.write(GenericRecord.create(key).copy("ID", 1));
    }
    return commit(table, writer.toDeleteFile());
  }

  private String wideDelete() throws IOException {
    Table table = scratch.table();
    return commit(table, deleteFirstRows(table, Scratch.fill(table), Scratch.fill(table)));
  }

  private static String commit(Table table, DeleteFile deletes) {
    Scratch.commit(table, table.newRowDelta().addDeletes(deletes));
    return Probe.accepted(!table.currentSnapshot().deleteManifests(table.io()).isEmpty());
  }

  private Probe appendWith(String question, String property, String value) {
    return new Probe(
        question,
        () -> {
          Table table =
              scratch.create(scratch.newName(""), Scratch.SCHEMA, Map.of(property, value));
          if (!value.equals(table.properties().get(property))) {
            return "no answer: the new table did not keep " + property;
          }
          Scratch.fill(table);
          return Probe.accepted(table.currentSnapshot() != null);
        });
  }

  private static DeleteFile deleteFirstRows(Table table, DataFile... files) throws IOException {
    PositionDeleteWriter<Record> writer = deletes(table).buildPositionWriter();
    try (writer) {
      Arrays.stream(files)
          .map(DataFile::location)
          .sorted()
          .forEach(path -> writer.write(PositionDelete.<Record>create().set(path, 0)));
    }
    return writer.toDeleteFile();
  }

  private static Parquet.DeleteWriteBuilder deletes(Table table) {
    return Parquet.writeDeletes(ParquetFiles.create(table, "-deletes.parquet"))
        .withSpec(table.spec())
        .overwrite();
  }
}
