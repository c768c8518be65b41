package io.tidewater.sink.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.format.Column;
import io.tidewater.format.Invalid;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.util.Utf8;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyIndexTest {
  @Test
  void findsTheLiveRowsOfEachKeyAcrossSpillsAndMerges(@TempDir Path directory) {
    Random random = new Random(7);
    Map<Long, Set<Long>> expected = new TreeMap<>();
    LongPredicate live = row -> row % 3 != 0;
    long row = 0;
    try (KeyIndex index = new KeyIndex(directory)) {
      for (int size : List.of(300_000, 10, 5_000, 1, 5_000, 40_000)) {
        try (Sorter sorter = new Sorter(directory)) {
          for (int i = 0; i < size; i++, row++) {
            long key = random.nextLong(-200_000, 200_000);
            sorter.add(key >> 2, key & 3, row);
            if (live.test(row)) {
              expected.computeIfAbsent(key, unused -> new HashSet<>()).add(row);
            }
          }
          index.addAll(sorter.takeRuns());
        }
        index.compact(live, 0, 12);
      }

      Map<Long, Set<Long>> found = new TreeMap<>();
      KeyIndex.Probe probe = index.probe();
      LongStream.range(-200_001, 200_001)
          .forEach(key ->
              probe.offer(
                  key >> 2,
                  key & 3,
                  Long.MAX_VALUE,
                  ref ->
                      live.test(ref)
                          && found.computeIfAbsent(key, unused -> new HashSet<>()).add(ref)));
      assertThat(found).isEqualTo(expected);
    }
    assertThat(directory).isEmptyDirectory();
  }

  /** Each field has as many random bits as the parameter says, around a random middle. */
  @ParameterizedTest
  @ValueSource(ints = {1, 8, 9, 33, 47, 63, 64})
  void entriesOfAnySpreadComeBackInOrder(int bits, @TempDir Path directory) {
    Random random = new Random(bits);
    long middle = random.nextLong();
    List<long[]> entries =
        Stream.generate(
                () -> random.longs(3).map(part -> middle + (part >> (Long.SIZE - bits))).toArray())
            .limit(150_000)
            .toList();
    List<long[]> found = new ArrayList<>();
    try (Sorter sorter = new Sorter(directory)) {
      entries.forEach(entry -> sorter.add(entry[0], entry[1], entry[2]));
      for (Merge merge = new Merge(sorter.runs()); merge.hasEntry(); ) {
        found.add(new long[] {merge.high(), merge.low(), merge.take()});
      }
    }
    assertThat(found.toArray(long[][]::new))
        .isDeepEqualTo(entries.stream().sorted(Arrays::compare).toArray(long[][]::new));
  }

  @Test
  void partsOfAKeyCannotRunIntoEachOther() {
    Column text = new Column(1, "a", ValueType.of(ValueType.Kind.STRING), "");
    KeyHasher hasher = new KeyHasher(new TableShape(List.of(text, text), List.of(), ""));
    Object[][] rows = {
      {new Utf8("ab"), new Utf8("c")},
      {new Utf8("a"), new Utf8("bc")},
      {new Utf8(""), null},
      {null, new Utf8("")},
      {new Invalid(""), null},
      {null, null}
    };

    assertThat(
            Arrays.stream(rows)
                .map(row -> {
                  hasher.hash(row);
                  return List.of(hasher.high(), hasher.low());
                }))
        .doesNotHaveDuplicates();
  }
}
