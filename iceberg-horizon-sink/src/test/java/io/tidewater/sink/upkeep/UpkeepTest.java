package io.tidewater.sink.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.format.Change;
import io.tidewater.format.Column;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import io.tidewater.format.ValueType.Kind;
import io.tidewater.sink.commit.TestTable;
import io.tidewater.sink.files.NewFiles;
import io.tidewater.sink.stream.TestTopic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpkeepTest {
  private static final TableShape SHAPE =
      new TableShape(
          List.of(
              new Column(1, "id", ValueType.of(Kind.INT), ""),
              new Column(2, "odd name", ValueType.of(Kind.INT), "")),
          List.of(1),
          "");

  @TempDir Path cache;

  /** Commits do not wait for a compaction, so many delete rows that one is moving. */
  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void filesAndSnapshotsLevelOffAndEachKeyStaysOnce(int format) {
    TestTable table =
        new TestTable(cache, format)
            .set("upkeep", "auto")
            .set("keep-snapshots", "20")
            .set("sort-by", "id desc");
    table.writeLargeChunks();
    Random random = new Random(format);
    Map<Integer, Integer> expected = new HashMap<>();
    try (TestTopic topic = new TestTopic(table, cache)) {
      topic.copy(SHAPE, false, 1, List.of());
      for (int commit = 2; commit < 120; commit++) {
        List<Change> changes = new ArrayList<>();
        for (int id : random.ints(10, 0, 400).toArray()) {
          expected.put(id, commit);
          changes.add(new Change.Update(new Object[] {id, null}, new Object[] {id, commit}));
        }
        topic.send(SHAPE, commit, changes.toArray(Change[]::new));
        topic.commit();
      }
      topic.settle();
    }
    assertThat(table.rows())
        .containsExactlyInAnyOrderElementsOf(
            expected.entrySet().stream()
                .map(row -> "[" + row.getKey() + ", " + row.getValue() + "]")
                .toList());
    assertThat(table.files()).hasSizeLessThan(8);
    assertThat(table.load().snapshots()).hasSizeBetween(20, 40);
    assertThat(table.load().currentSnapshot().allManifests(table.load().io())).hasSizeLessThan(34);
  }

  @Test
  void aHeavilyDeletedFileIsRewrittenInOrderAndKeepsItsRowIds() {
    TestTable table = new TestTable(cache, 3).set("upkeep", "on").set("sort-by", "odd name desc");
    table.writeLargeChunks();
    try (TestTopic topic = new TestTopic(table, cache)) {
      topic.copy(
          SHAPE,
          false,
          1,
          IntStream.range(0, 4000).mapToObj(id -> new Object[] {id, id % 100}).toList());
      topic.settle();
      topic.send(
          SHAPE,
          2,
          IntStream.range(0, 2000)
              .mapToObj(id -> new Change.Delete(new Object[] {id, null}))
              .toArray(Change[]::new));
      topic.settle();

      assertThat(table.load().currentSnapshot().operation()).isEqualTo("replace");
      assertThat(table.files())
          .singleElement()
          .satisfies(task -> assertThat(task.deletes()).isEmpty());
      List<Record> rows =
          table.records(MetadataColumns.schemaWithRowLineage(table.load().schema()));
      assertThat(rows)
          .hasSize(2000)
          .allMatch(row ->
              row.getField("_row_id").equals((long) (Integer) row.getField("id"))
                  && row.getField("_last_updated_sequence_number").equals(1L));
      assertThat(rows)
          .extracting(row -> (Integer) row.getField("odd name"))
          .isSortedAccordingTo(Comparator.reverseOrder());

      topic.crash();
      topic.send(SHAPE, 3, new Change.Delete(new Object[] {3000, null}));
      topic.settle();
    }
    assertThat(table.rows()).hasSize(1999).doesNotContain("[3000, 0]");
  }

  @Test
  void onlyOldFilesOfOursThatNoSnapshotHasAreRemoved() throws IOException {
    BaseTable table =
        (BaseTable)
            new HadoopTables()
                .create(
                    new Schema(NestedField.optional(1, "id", Types.IntegerType.get())),
                    cache.toUri().toString());
    String mark = NewFiles.mark(table.operations().current());
    Instant now = Instant.now();
    Path data = Files.createDirectories(cache.resolve("data"));
    for (String name :
        List.of(mark + "abandoned", mark + "replaced", mark + "live", "foreign", mark + "young")) {
      Files.setLastModifiedTime(
          Files.writeString(data.resolve(name), ""),
          java.nio.file.attribute.FileTime.from(
              now.minus(Duration.ofHours(name.endsWith("young") ? 23 : 25))));
    }
    for (String name : List.of("replaced", "live")) {
      table
          .newOverwrite()
          .overwriteByRowFilter(Expressions.alwaysTrue())
          .addFile(
              DataFiles.builder(table.spec())
                  .withPath(data.resolve(mark + name).toString())
                  .withFormat(FileFormat.PARQUET)
                  .withFileSizeInBytes(1)
                  .withRecordCount(1)
                  .build())
          .commit();
    }

    Cleanup.removeAbandoned(table, now);

    assertThat(data.toFile().list())
        .containsExactlyInAnyOrder(mark + "replaced", mark + "live", "foreign", mark + "young");
  }
}
