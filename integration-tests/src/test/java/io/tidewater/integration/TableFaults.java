package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.io.IOException;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Someone else drops, fills or strips the Iceberg table, under writes. */
@Execution(ExecutionMode.CONCURRENT)
abstract class TableFaults {
  @Test
  void aDroppedTableIsNotRebuiltFromItsLatestChangesAlone(Sandbox sandbox) {
    try (Drill drill = new Drill(sandbox, "dropped")) {
      drill.start();

      assertThat(sandbox.catalog().dropTable(identifier(drill), false)).isTrue();

      assertThat(drill.sinkFailure()).contains(Bank.TABLE, "dropped", "recopy.tables");
      assertThat(drill.pipeline().table(Bank.TABLE)).isEmpty();
      drill.recopy();
      drill.endEqual();
    }
  }

  @Test
  void someoneElsesRowsStayUntilTheOperatorAsksForACopy(Sandbox sandbox) throws IOException {
    try (Drill drill = new Drill(sandbox, "taken")) {
      Pipeline pipeline = drill.pipeline();
      sandbox.catalog().createNamespace(Namespace.of(pipeline.database()));
      Table theirs =
          sandbox
              .catalog()
              .createTable(
                  identifier(drill),
                  new Schema(Types.NestedField.optional(1, "balance", Types.LongType.get())));
      theirs.newAppend().appendFile(oneRow(theirs, 7L)).commit();
      long snapshot = drill.table().currentSnapshot().snapshotId();

      pipeline.deploy();

      assertThat(drill.sinkFailure()).contains("has rows, but no progress", "recopy.tables");
      assertThat(drill.table().currentSnapshot().snapshotId()).isEqualTo(snapshot);
      assertThat(drill.table().schema().columns()).hasSize(1);
      assertThat(Observed.rows(pipeline, Bank.TABLE, "balance")).containsExactly("[7]");
      drill.recopy();
      drill.endEqual();
    }
  }

  @Test
  void aRunningWriterRestoresItsProgress(Sandbox sandbox) {
    try (Drill drill = new Drill(sandbox, "restore")) {
      drill.start();
      // So that the progress stays away until it was seen to be gone.
      drill.drain();

      removeProgress(drill);
      drill.pipeline().resumeSource();
      drill
          .pipeline()
          .await("the progress", () -> drill.table().properties().containsKey(Drill.PROGRESS));
      drill.restartSink();

      drill.endEqualWithoutNewCopy();
    }
  }

  @Test
  void aStartingWriterStopsAtRowsWithoutProgress(Sandbox sandbox) {
    try (Drill drill = new Drill(sandbox, "stripped")) {
      drill.start();
      drill.stopSink();

      removeProgress(drill);
      long snapshot = drill.table().currentSnapshot().snapshotId();
      drill.resumeSink();

      assertThat(drill.sinkFailure()).contains("has rows, but no progress", "recopy.tables");
      assertThat(drill.table().currentSnapshot().snapshotId()).isEqualTo(snapshot);
      drill.recopy();
      drill.endEqual();
    }
  }

  /** As an engine would that writes the metadata anew, and keeps only what it knows. */
  private static void removeProgress(Drill drill) {
    Transaction change = drill.table().newTransaction();
    change.newAppend().commit();
    change.updateProperties().remove(Drill.PROGRESS).commit();

    change.commitTransaction();
    assertThat(drill.table().properties()).doesNotContainKey(Drill.PROGRESS);
    assertThat(drill.table().currentSnapshot().summary()).doesNotContainKey(Drill.PROGRESS);
  }

  private static DataFile oneRow(Table table, long balance) throws IOException {
    DataWriter<Record> writer =
        Parquet.writeData(
                table.io().newOutputFile(table.locationProvider().newDataLocation("own.parquet")))
            .forTable(table)
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      writer.write(GenericRecord.create(table.schema()).copy("balance", balance));
    }
    return writer.toDataFile();
  }

  private static TableIdentifier identifier(Drill drill) {
    return TableIdentifier.of(drill.pipeline().database(), Bank.TABLE);
  }
}
