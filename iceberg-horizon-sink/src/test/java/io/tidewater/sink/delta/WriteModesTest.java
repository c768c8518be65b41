package io.tidewater.sink.delta;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import io.tidewater.format.Change;
import io.tidewater.format.Column;
import io.tidewater.format.MergeMode;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import io.tidewater.format.ValueType.Kind;
import io.tidewater.sink.commit.TestTable;
import io.tidewater.sink.files.Threads;
import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.layout.WriteMode;
import io.tidewater.sink.stream.TestTopic;
import java.io.IOException;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.DateTimeUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class WriteModesTest {
  private static final Column ID = new Column(1, "id", ValueType.of(Kind.INT), "");
  private static final Column PARENT = new Column(2, "parent", ValueType.of(Kind.INT), "");
  private static final Column TEXT = new Column(3, "text", ValueType.of(Kind.STRING), "");
  private static final TableShape SHAPE = new TableShape(List.of(ID, TEXT), List.of(1), "");

  @TempDir Path cache;

  static Stream<Arguments> runs() {
    return Arrays.stream(WriteMode.values())
        .flatMap(mode ->
            IntStream.range(0, Integer.getInteger("seeds", 3))
                .mapToObj(seed -> Arguments.of(mode, seed)));
  }

  /**
   * With a key or without, in both formats, partitioned or not, and with upkeep or another
   * engine's.
   */
  @ParameterizedTest
  @MethodSource("runs")
  void followsAListOfVersionsThroughCrashesAndLostReplies(WriteMode mode, int seed)
      throws IOException {
    Random random = new Random(seed * 31L + mode.label().length());
    TestTable table = new TestTable(cache, 2 + random.nextInt(2)).set("write-mode", mode.label());
    table
        .set(
            "partition-by",
            mode == WriteMode.MIRROR || random.nextBoolean() ? "bucket(parent, 2)" : "")
        .set("upkeep", seed % 2 == 0 ? "on" : "off");
    try (TestTopic topic = new TestTopic(table, cache)) {
      Model model = new Model(random, topic, seed % 3 != 2);
      model.copy();
      for (int round = 0; round < 12; round++) {
        for (int step = 0; step < 10; step++) {
          model.step();
        }
        switch (random.nextInt(5)) {
          case 0 -> {
            topic.consume();
            topic.crash();
          }
          case 1 ->
              table.afterNextCommit(() -> {
                throw new IllegalStateException("The reply was lost");
              });
          default -> {}
        }
        topic.commit();
        assertThat(stored(table, mode, model))
            .as("round %s", round)
            .containsExactlyInAnyOrderElementsOf(model.expected(mode));
        assertThat(current(table, model.shape))
            .containsExactlyInAnyOrderElementsOf(
                model.open().stream().map(version -> Arrays.toString(version.cells)).toList());
        table.afterNextCommit(() -> {});
        if (seed % 2 == 1 && random.nextInt(3) == 0 && table.load().spec().isUnpartitioned()) {
          table.compact();
        }
      }
    }
  }

  @Test
  void aLogIsInTheOrderOfItsChanges() {
    TestTable table = new TestTable(cache, 2).set("write-mode", "append");
    try (TestTopic topic = new TestTopic(table, cache)) {
      topic.copy(SHAPE, false, 1, List.<Object[]>of(row(5, "a")));
      topic.send(
          SHAPE, 2, new Change.Insert(row(9, "b")), new Change.Update(row(5, null), row(1, "c")));
      topic.commit();
      topic.send(
          SHAPE,
          3,
          new Change.Delete(row(9, null)),
          new Change.Truncate(),
          new Change.Insert(row(0, "d")));
      topic.commit();
    }
    assertThat(
            table.records(table.load().schema()).stream()
                .sorted(Comparator.comparing(record -> (Long) record.getField("_seq")))
                .map(record ->
                    "" + record.getField("_op") + record.getField("id") + record.getField("text")))
        .containsExactly("r5a", "c9b", "d5null", "u1c", "d9null", "d1null", "c0d");
  }

  @Test
  void thePastKeepsTheValuesOfColumnsThatWereDroppedOrRetyped() {
    TestTable table = new TestTable(cache, 2).set("write-mode", "history");
    TableShape wide = new TableShape(List.of(ID, TEXT, PARENT), List.of(1), "");
    TableShape retyped =
        new TableShape(
            List.of(
                new Column(1, "id", ValueType.of(Kind.LONG), ""),
                new Column(2, "text", ID.type(), "")),
            List.of(1),
            "");
    try (TestTopic topic = new TestTopic(table, cache)) {
      topic.copy(wide, false, 1, List.<Object[]>of(new Object[] {1, new Utf8("7"), 4}));
      topic.send(SHAPE, 2, new Change.Alter(wide, new Object[2]));
      topic.commit();
      topic.crash();
      topic.send(SHAPE, 3, new Change.Update(row(1, null), row(1, "8")));
      topic.copy(retyped, false, 4, List.<Object[]>of(new Object[] {1L, 8}));
      topic.commit();
    }
    assertThat(table.rows("id", "text", "text_2", "parent"))
        .containsExactlyInAnyOrder("[1, null, 7, 4]", "[1, null, 8, null]", "[1, 8, null, null]");
  }

  @Test
  void aKeyThatComesWithACopyFindsTheRowsThatStayed() {
    TestTable table = new TestTable(cache, 2).set("write-mode", "soft-delete");
    TableShape keyed = new TableShape(List.of(ID), List.of(1), "");
    try (TestTopic topic = new TestTopic(table, cache)) {
      topic.copy(keyed.withoutKey(), true, 1, List.<Object[]>of(new Object[] {5}));
      topic.copy(keyed, false, 2, List.<Object[]>of(new Object[] {5}));
      topic.send(keyed, 3, new Change.Delete(new Object[] {5}));
      topic.commit();
    }
    assertThat(table.rows("id", "_deleted")).containsExactly("[5, true]");
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "MIRROR")
  void rowsFromBeforeARetypedKeyArePast(WriteMode mode) {
    TestTable table = new TestTable(cache, 2).set("write-mode", mode.label());
    TableShape retyped =
        new TableShape(List.of(new Column(1, "id", TEXT.type(), ""), TEXT), List.of(1), "");
    try (TestTopic topic = new TestTopic(table, cache)) {
      topic.copy(SHAPE, false, 1, List.of(row(1, "a"), row(2, "b")));
      topic.copy(retyped, false, 2, List.<Object[]>of(new Object[] {new Utf8("1"), new Utf8("a")}));
      topic.commit();
      assertThat(current(table, retyped)).containsExactly("[1, a]");
      assertThat(table.rows("id_1")).containsExactlyInAnyOrder("[1]", "[2]", "[null]");

      topic.copy(SHAPE.merging(MergeMode.INSERT), true, 3, List.of());
      assertThatThrownBy(topic::commit).hasMessageContaining("can no longer be matched");
    }
  }

  @Test
  void aRenameCanMakeWayForAColumnThatComesWithACopy() {
    TestTable table =
        new TestTable(cache, 2).set("write-mode", "history").set("rename-columns", "text:parent");
    try (TestTopic topic = new TestTopic(table, cache)) {
      topic.copy(SHAPE, false, 1, List.<Object[]>of(row(1, "a")));
      topic.commit();
      table.set("rename-columns", "text:words");
      topic.crash();
      topic.copy(
          new TableShape(List.of(ID, TEXT, PARENT), List.of(1), ""),
          false,
          2,
          List.<Object[]>of(new Object[] {1, new Utf8("a"), 4}));
      topic.commit();
    }
    assertThat(table.rows("words", "parent")).containsExactlyInAnyOrder("[a, null]", "[a, 4]");
  }

  @Test
  void anotherModeIsRefusedOnceTheTableHasRows() {
    TestTable table = new TestTable(cache, 2).set("write-mode", "history");
    try (TestTopic topic = new TestTopic(table, cache)) {
      topic.copy(SHAPE, false, 1, List.of());
      topic.commit();
      table.set("write-mode", " Soft_Delete ");
      topic.crash();
      topic.send(SHAPE, 2, new Change.Insert(row(1, "a")));
      topic.commit();
      assertThat(table.load().schema().columns())
          .extracting(field -> field.name())
          .contains("_deleted")
          .doesNotContain("_valid_to");

      table.set("write-mode", "mirror");
      topic.crash();
      topic.copy(SHAPE, false, 3, List.of());
      assertThatThrownBy(topic::commit)
          .hasMessageContainingAll("db.t", "soft-delete", "mirror", "write-mode");
    }
    assertThat(table.rows("id", "_deleted")).containsExactly("[1, false]");
  }

  @Test
  void anAddedColumnIsRenamedInPlace() {
    TestTable table = new TestTable(cache, 2).set("write-mode", "soft-delete");
    try (TestTopic topic = new TestTopic(table, cache)) {
      topic.copy(SHAPE, false, 1, List.of());
      topic.send(SHAPE, 2, new Change.Insert(row(1, "a")));
      topic.commit();
      table.set("rename-columns", "_Deleted:gone");
      for (int id = 2; id <= 3; id++) {
        topic.crash();
        topic.send(SHAPE, id + 1, new Change.Insert(row(id, "b")));
        topic.commit();
      }
    }
    assertThat(table.load().schema().findField("_deleted")).isNull();
    assertThat(table.rows("id", "gone"))
        .containsExactlyInAnyOrder("[1, false]", "[2, false]", "[3, false]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"INSERT | 1a 2b 3c 4e", "UPDATE | 1a 2d 3c", "UPSERT | 1a 2d 4e"})
  void aMergeWritesOnlyWhatItsModeAllowsAndWhatDiffers(MergeMode merge, String expected) {
    TestTable table = new TestTable(cache, 2);
    TableShape shape = SHAPE.merging(merge);
    try (TestTopic topic = new TestTopic(table, cache)) {
      topic.copy(shape, true, 1, List.of(row(1, "a"), row(2, "b"), row(3, "c")));
      topic.copy(shape, true, 2, List.of(row(1, "a"), row(2, "d"), row(4, "e")));
      topic.commit();
    }
    assertThat(
            table.rows("id", "text").stream()
                .map(row -> row.replaceAll("\\W", ""))
                .sorted()
                .collect(joining(" ")))
        .isEqualTo(expected);
    assertThat(table.rows("id", "_source_ts")).contains("[1, 1970-01-01T00:00:00.000001Z]");
  }

  private static Object[] row(int id, String text) {
    return new Object[] {id, text == null ? null : new Utf8(text)};
  }

  private static List<String> stored(TestTable table, WriteMode mode, Model model) {
    return table.records(table.load().schema()).stream()
        .map(record -> {
          String cells =
              model.shape.columns().stream()
                  .map(column -> record.getField(column.name()))
                  .toList()
                  .toString();
          return switch (mode) {
            case MIRROR -> cells;
            case SOFT_DELETE -> cells + record.getField("_deleted");
            case HISTORY ->
                cells
                    + micros(record.getField("_valid_from"))
                    + "-"
                    + micros(record.getField("_valid_to"));
            case APPEND ->
                (record.getField("_op").equals("d") ? "-" + record.getField("id") : cells)
                    + "@"
                    + micros(record.getField("_source_ts"));
          };
        })
        .toList();
  }

  private static long micros(Object time) {
    return time == null ? 0 : DateTimeUtil.microsFromTimestamptz((OffsetDateTime) time);
  }

  private List<String> current(TestTable table, TableShape shape) {
    List<String> rows = new ArrayList<>();
    Table loaded = table.load();
    try (LiveFiles live = new LiveFiles(TestTable.NAME, cache, new Threads(Runnable::run, 1, 0))) {
      live.follow(loaded);
      CurrentRows.scan(
          loaded.io(),
          live,
          Layout.fresh(shape, table.settings(TestTable.NAME).form(), loaded.schema(), 1000),
          () -> row -> rows.add(Arrays.toString(row)));
    }
    return rows;
  }

  private static final class Version {
    Object[] cells;
    long from;
    long to;
    boolean deleted;
  }

  /** Every version that a row has had, under random changes that it also sends. */
  private static final class Model {
    final Random random;
    final TestTopic topic;
    final List<Version> versions = new ArrayList<>();
    TableShape shape;
    long time = 1;

    Model(Random random, TestTopic topic, boolean keyed) {
      this.random = random;
      this.topic = topic;
      this.shape = new TableShape(List.of(ID, PARENT, TEXT), keyed ? List.of(1) : List.of(), "");
    }

    List<Version> open() {
      return versions.stream().filter(version -> version.to == 0).toList();
    }

    List<String> expected(WriteMode mode) {
      return switch (mode) {
        case MIRROR -> open().stream().map(one -> Arrays.toString(one.cells)).toList();
        case SOFT_DELETE ->
            versions.stream()
                .filter(one ->
                    !shape.keyed()
                        || versions.subList(versions.indexOf(one) + 1, versions.size()).stream()
                            .noneMatch(later -> later.cells[0].equals(one.cells[0])))
                .map(one -> Arrays.toString(one.cells) + (one.to != 0))
                .toList();
        case HISTORY ->
            versions.stream()
                .map(one -> Arrays.toString(one.cells) + one.from + "-" + one.to)
                .toList();
        case APPEND ->
            versions.stream()
                .flatMap(one ->
                    Stream.of(
                            Arrays.toString(one.cells) + "@" + one.from,
                            "-" + one.cells[0] + "@" + one.to)
                        .limit(one.deleted ? 2 : 1))
                .toList();
      };
    }

    void step() {
      time++;
      int kind = random.nextInt(100);
      if (kind < 2) {
        open().forEach(this::delete);
        topic.send(shape, time, new Change.Truncate());
      } else if (kind < 7) {
        copy();
      } else if (kind < 11) {
        addColumn();
      } else if (kind < 25 && shape.keyed()) {
        cascade();
      } else {
        change().ifPresent(change -> topic.send(shape, time, change));
      }
    }

    /**
     * After a change that the stream does not tell of. The row that stays gives the copy its time.
     */
    void copy() {
      change();
      Object[] row = row();
      row[0] = (int) (100 + time);
      begin(row);
      topic.copy(
          shape,
          !shape.keyed() || random.nextBoolean(),
          time,
          open().stream().map(version -> version.cells).toList());
    }

    private Optional<Change> change() {
      List<Version> open = open();
      Version old = open.isEmpty() ? null : open.get(random.nextInt(open.size()));
      Object[] row = row();
      Version holder =
          open.stream()
              .filter(version -> shape.keyed() && version.cells[0].equals(row[0]))
              .findFirst()
              .orElse(null);
      int kind = random.nextInt(4);
      if (holder != null) {
        holder.to = time;
        begin(row);
        return Optional.of(new Change.Update(shape.identityOf(row), row));
      }
      if (old != null && kind < 2) {
        delete(old);
        if (kind == 0) {
          return Optional.of(new Change.Delete(shape.identityOf(old.cells)));
        }
        begin(row);
        return Optional.of(new Change.Update(shape.identityOf(old.cells), row));
      }
      begin(row);
      return Optional.of(new Change.Insert(row));
    }

    private void cascade() {
      Object[] match = new Object[shape.columns().size()];
      Object[] set = random.nextBoolean() ? null : match.clone();
      match[1] = random.nextInt(4);
      if (set != null) {
        set[1] = random.nextBoolean() ? null : ((Integer) match[1] + 1) % 4;
      }
      for (Version version : open()) {
        if (match[1].equals(version.cells[1])) {
          version.to = time;
          version.deleted = set == null;
          if (set != null) {
            begin(version.cells).cells[1] = set[1];
          }
        }
      }
      topic.send(shape, time, new Change.Cascade(match, set));
    }

    private void addColumn() {
      TableShape previous = shape;
      int width = shape.columns().size();
      shape =
          new TableShape(
              ImmutableList.<Column>builder()
                  .addAll(shape.columns())
                  .add(new Column(width + 1, "c" + width, ID.type(), ""))
                  .build(),
              shape.key(),
              "");
      Object[] fill = new Object[width + 1];
      fill[width] = random.nextBoolean() ? 5 : null;
      for (Version version : versions) {
        version.cells = Arrays.copyOf(version.cells, width + 1);
        version.cells[width] = fill[width];
      }
      topic.send(shape, time, new Change.Alter(previous, fill));
    }

    private Object[] row() {
      Object[] row = new Object[shape.columns().size()];
      row[0] = random.nextInt(12);
      row[1] = random.nextInt(4);
      row[2] = new Utf8("at " + time);
      return row;
    }

    private Version begin(Object[] cells) {
      Version version = new Version();
      version.cells = cells.clone();
      version.from = time;
      versions.add(version);
      return version;
    }

    private void delete(Version version) {
      version.to = time;
      version.deleted = true;
    }
  }
}
