package io.tidewater.sink.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewater.format.Change;
import io.tidewater.format.Column;
import io.tidewater.format.Invalid;
import io.tidewater.format.Mark;
import io.tidewater.format.Position;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import io.tidewater.format.ValueType.Kind;
import io.tidewater.sink.layout.NameCase;
import io.tidewater.sink.stream.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class IcebergStoreTest {
  private static final Column ID = new Column(1, "id", ValueType.of(Kind.INT), "");
  private static final Column PARENT = new Column(2, "parent", ValueType.of(Kind.INT), "");
  private static final Column TEXT = new Column(3, "text", ValueType.of(Kind.STRING), "");

  @TempDir Path cache;

  static IntStream seeds() {
    return IntStream.range(0, 24);
  }

  /** With an integer key, a composite key with invalid values, or none; in both formats. */
  @ParameterizedTest
  @MethodSource("seeds")
  void followsAPlainListThroughRestartsConflictsAndCompactions(int seed) throws IOException {
    int format = 2 + seed % 2;
    TestTable table = new TestTable(cache, format);
    Model model =
        new Model(
            new Random(seed), List.of(List.of(1), List.of(3, 1), List.<Integer>of()).get(seed % 3));
    Random random = model.random;
    IcebergStore store = table.store(seed % 4 == 0 ? 0 : Long.MAX_VALUE);
    store.load();
    store.replace(model.shape, false);
    for (int commit = 0; commit < 8; commit++) {
      boolean reshapes = random.nextInt(3) == 0;
      for (int batch = 0; batch < 3 && (model.shape.keyed() || !reshapes); batch++) {
        store.apply(model.shape, model.changes());
        if (reshapes && batch == 1) {
          Change alter = model.alter();
          store.apply(model.shape, List.of(alter));
        }
      }
      if (reshapes && !model.shape.keyed()) {
        Change alter = model.alter();
        store.apply(model.shape, List.of(alter));
      }
      Progress progress = progress(commit);
      store.load();
      if (random.nextInt(4) == 0 && !table.files().isEmpty()) {
        table.compact();
        IcebergStore stale = store;
        assertThatThrownBy(() -> stale.commit(progress)).isInstanceOf(RuntimeException.class);
        store.load();
      }
      store.commit(progress);
      store.discard();

      assertThat(table.rows())
          .containsExactlyInAnyOrderElementsOf(model.rows.stream().map(Arrays::toString).toList());
      assertThat(table.files())
          .allSatisfy(task ->
              assertThat(task.deletes())
                  .hasSizeLessThan(2)
                  .allMatch(file ->
                      file.content() == FileContent.POSITION_DELETES
                          && (file.format() == FileFormat.PUFFIN) == (format == 3)));
      if (random.nextInt(4) == 0) {
        store.close();
        store = table.store(Long.MAX_VALUE);
        assertThat(store.load().progress()).isEqualTo(progress);
      }
    }
    store.close();
  }

  @Test
  void aLargeDeleteFileIsNotWrittenAgainForEachFewDeletes() {
    TestTable table = new TestTable(cache, 2);
    table.writeLargeChunks();
    TableShape shape = new TableShape(List.of(ID), List.of(1), "");
    IcebergStore store = table.store(Long.MAX_VALUE);
    store.load();
    store.replace(shape, false);
    store.apply(
        shape,
        IntStream.range(0, 60_000)
            .<Change>mapToObj(id -> new Change.Insert(new Object[] {id}))
            .toList());
    List<List<Long>> sizes = new ArrayList<>();
    int deleted = 0;
    for (int count : List.of(21_000, 5_000, 5_000, 5_000, 1, 2)) {
      if (count == 2) {
        store.close();
        store = table.store(Long.MAX_VALUE);
        store.load();
      }
      store.apply(
          shape,
          IntStream.range(deleted, deleted + count)
              .<Change>mapToObj(id -> new Change.Delete(new Object[] {id}))
              .toList());
      store.commit(progress(count));
      store.discard();
      deleted += count;

      assertThat(table.rows())
          .isEqualTo(IntStream.range(deleted, 60_000).mapToObj(id -> "[" + id + "]").toList());
      sizes.add(
          table.files().get(0).deletes().stream()
              .map(file -> file.recordCount())
              .sorted()
              .toList());
    }
    store.close();

    assertThat(sizes)
        .hasToString("[[21000], [5000, 21000], [10000, 21000], [36000], [1, 36000], [36003]]");
  }

  @Test
  void aCommitOnOutdatedMetadataIsRefusedAndNotRebased() {
    TestTable table = new TestTable(cache, 2);
    TableShape shape = new TableShape(List.of(ID), List.of(1), "");
    try (IcebergStore stale = table.store(Long.MAX_VALUE);
        IcebergStore current = table.store(Long.MAX_VALUE)) {
      stale.load();
      stale.replace(shape, false);
      stale.apply(shape, List.of(new Change.Insert(new Object[] {1})));
      current.load();
      current.replace(shape, false);
      current.apply(shape, List.of(new Change.Insert(new Object[] {2})));
      current.commit(progress(2));

      assertThatThrownBy(() -> stale.commit(progress(1))).isInstanceOf(CommitFailedException.class);
      assertThat(table.rows()).containsExactly("[2]");
    }
  }

  @Test
  void theRowsOfAnExactCopyLoseToChangesThatArrivedBeforeThem() {
    TestTable table = new TestTable(cache, 2);
    TableShape shape = new TableShape(List.of(ID, PARENT), List.of(1), "");
    try (IcebergStore store = table.store(Long.MAX_VALUE)) {
      store.load();
      store.replace(shape, true);
      store.apply(
          shape,
          List.of(
              new Change.Update(new Object[] {1, null}, new Object[] {1, 9}),
              new Change.Delete(new Object[] {2, null})));
      store.apply(
          shape,
          IntStream.rangeClosed(1, 3)
              .<Change>mapToObj(id -> new Change.Copied(new Object[] {id, 0}, 0))
              .toList());
      store.commit(progress(0));
    }
    assertThat(table.rows()).containsExactlyInAnyOrder("[1, 9]", "[3, 0]");
  }

  @Test
  void theIdOfAColumnThatCameAndWentInOneCommitIsNotUsedAgain() {
    TestTable table = new TestTable(cache, 2);
    TableShape narrow = new TableShape(List.of(ID), List.of(1), "");
    TableShape passing = new TableShape(List.of(ID, PARENT), List.of(1), "");
    try (IcebergStore store = table.store(Long.MAX_VALUE)) {
      store.load();
      store.replace(narrow, false);
      store.apply(passing, List.of(new Change.Alter(narrow, new Object[2])));
      store.apply(passing, List.of(new Change.Insert(new Object[] {1, 5})));
      store.apply(narrow, List.of(new Change.Alter(passing, new Object[1])));
      store.commit(progress(1));
      store.discard();
      store.load();
      store.apply(
          new TableShape(List.of(ID, new Column(9, "later", ID.type(), "")), List.of(1), ""),
          List.of(new Change.Alter(narrow, new Object[2])));
      store.commit(progress(2));
    }
    assertThat(table.rows()).containsExactly("[1, null]");
  }

  @Test
  void addedColumnsGiveWayToTheSourcesOwn() {
    TestTable table = new TestTable(cache, 2);
    try (IcebergStore store = table.store(Long.MAX_VALUE)) {
      store.load();
      store.replace(
          new TableShape(
              List.of(new Column(1, "_OP", ID.type(), ""), new Column(2, "_op_", ID.type(), "")),
              List.of(),
              ""),
          false);
    }
    assertThat(table.load().schema().columns())
        .extracting(field -> field.name())
        .containsExactly("_OP", "_op_", "_op__", "_source_ts", "_synced_at", "_invalid_values");
  }

  @Test
  void upperCaseNamesThatCollideAreRefused() {
    TestTable table = new TestTable(cache, 2);
    TableShape shape =
        new TableShape(List.of(ID, new Column(2, "maß", ID.type(), "")), List.of(1), "");
    try (IcebergStore first = table.store(Long.MAX_VALUE, TestTable.NAME, NameCase.UPPER);
        IcebergStore second =
            table.store(Long.MAX_VALUE, new TableName("db", "T"), NameCase.UPPER)) {
      first.load();
      first.replace(shape, false);
      assertThat(table.catalog().loadTable(TableIdentifier.of("DB", "T")).schema().columns())
          .extracting(field -> field.name())
          .containsExactly("ID", "MASS", "_OP", "_SOURCE_TS", "_SYNCED_AT", "_INVALID_VALUES");

      assertThatThrownBy(second::load).hasMessageContainingAll("db.T", "collides", "db.t");
      TableShape wider =
          new TableShape(
              List.of(ID, shape.columns().get(1), new Column(3, "mass", ID.type(), "")),
              List.of(1),
              "");
      assertThatThrownBy(() -> first.apply(wider, List.of(new Change.Alter(shape, new Object[3]))))
          .hasMessageContainingAll("maß and mass", "iceberg.names.case");
    }
  }

  @Test
  void progressOfVersionOneCanBeRead() {
    TestTable table = new TestTable(cache, 2);
    try (IcebergStore store = table.store(Long.MAX_VALUE)) {
      store.load();
      store.replace(new TableShape(List.of(ID), List.of(), ""), false);
      table
          .load()
          .updateProperties()
          .set(
              "tidewater.progress",
              """
              {"version":1,"topic":"topic","offset":4,"stream":"stream","mark":{"epoch":1,"sequence":4},
               "position":{"server":[1,9]},"generation":"generation","phase":"LIVE","commitId":"commit 4"}
              """)
          .commit();

      assertThat(store.load().progress()).isEqualTo(progress(4));
    }
  }

  private static Progress progress(int number) {
    return new Progress(
        1,
        "topic",
        number,
        "stream",
        new Mark(1, number),
        Position.of(Map.of("server", List.of(1L, 9L))),
        "generation",
        Progress.Phase.LIVE,
        "commit " + number);
  }

  /** Makes random changes to a list of rows. The first three columns keep their places. */
  private static final class Model {
    final Random random;
    final List<Object[]> rows = new ArrayList<>();
    TableShape shape;
    int names;

    Model(Random random, List<Integer> key) {
      this.random = random;
      this.shape = new TableShape(List.of(ID, PARENT, TEXT), key, "");
    }

    List<Change> changes() {
      List<Change> changes = new ArrayList<>(List.of(new Change.Begin("server", 1, 0)));
      for (int i = 0; i < 12; i++) {
        int kind = random.nextInt(100);
        Object[] old = rows.isEmpty() ? null : rows.get(random.nextInt(rows.size()));
        Object[] row = row();
        boolean free =
            !shape.keyed()
                || rows.stream()
                    .noneMatch(other ->
                        Arrays.equals(identity(other), identity(row))
                            && !Arrays.equals(other, old));
        if (kind == 0) {
          rows.clear();
          changes.add(new Change.Truncate());
        } else if (kind < 12 && shape.keyed()) {
          changes.add(cascade());
        } else if (kind < 25 && old != null) {
          rows.remove(old);
          changes.add(new Change.Delete(identity(old)));
        } else if (free
            && old != null
            && (kind < 55 || (shape.keyed() && Arrays.equals(identity(old), identity(row))))) {
          rows.set(rows.indexOf(old), row);
          changes.add(new Change.Update(identity(old), row));
        } else if (free) {
          rows.add(row);
          changes.add(new Change.Insert(row));
        }
      }
      return changes;
    }

    /** Renames the text column, widens the first, and adds a column or drops the last added. */
    Change alter() {
      TableShape previous = shape;
      List<Column> columns = new ArrayList<>(shape.columns());
      columns.set(0, new Column(1, "id", ValueType.of(Kind.LONG), ""));
      columns.set(2, new Column(3, "text" + ++names, TEXT.type(), ""));
      boolean adds = columns.size() == 3 || random.nextBoolean();
      Integer initial = adds && random.nextBoolean() ? 5 : null;
      if (adds) {
        columns.add(new Column(10 + names, "added" + names, ID.type(), ""));
      } else {
        columns.remove(columns.size() - 1);
      }
      shape = new TableShape(columns, shape.key(), "");
      Object[] fill = new Object[columns.size()];
      fill[fill.length - 1] = initial;
      rows.replaceAll(old -> {
        Object[] row = Arrays.copyOf(old, columns.size());
        row[0] = ((Number) row[0]).longValue();
        row[row.length - 1] = adds ? initial : row[row.length - 1];
        return row;
      });
      return new Change.Alter(previous, fill);
    }

    private Change cascade() {
      Object[] match = new Object[shape.columns().size()];
      Object[] set = random.nextInt(3) == 0 ? null : match.clone();
      match[1] = random.nextInt(6);
      if (set == null) {
        rows.removeIf(row -> match[1].equals(row[1]));
        return new Change.Cascade(match, null);
      }
      set[1] = random.nextInt(4) == 0 ? null : random.nextInt(6);
      rows.replaceAll(old -> {
        Object[] row = old.clone();
        row[1] = match[1].equals(row[1]) ? set[1] : row[1];
        return row;
      });
      return new Change.Cascade(match, set);
    }

    private Object[] row() {
      Object[] row = new Object[shape.columns().size()];
      int id = random.nextInt(shape.keyed() ? 30 : 3);
      row[0] = shape.columns().get(0).type().kind() == Kind.INT ? (Object) id : (Object) (long) id;
      row[1] = random.nextInt(shape.keyed() ? 6 : 2);
      row[2] =
          random.nextInt(3) == 0
              ? new Invalid("0x" + random.nextInt(2))
              : new Utf8("é" + random.nextInt(2));
      return row;
    }

    private Object[] identity(Object[] row) {
      Object[] cells = new Object[row.length];
      Arrays.stream(shape.identity()).forEach(i -> cells[i] = row[i]);
      return cells;
    }
  }
}
