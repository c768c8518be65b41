package io.tidewater.source.copy;

import com.google.common.primitives.Ints;
import io.tidewater.format.TableShape;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the stream did to a table while a chunk was being read. The chunk's rows may be from before
 * or after any of it, so those that it touched are left to the stream.
 */
final class Window {
  private static final int MAX_KEYS = 100_000;

  private final int[] key;
  private final Set<Object> changed = new HashSet<>();
  private final Map<List<Integer>, Set<Object>> cascaded = new HashMap<>();
  private int size;
  private boolean voided;

  Window(TableShape shape) {
    this.key = shape.identity();
  }

  void changed(@Nullable Object[] row) {
    if (hasRoom()) {
      changed.add(cells(row, key));
    }
  }

  void cascaded(@Nullable Object[] match) {
    if (hasRoom()) {
      int[] columns = IntStream.range(0, match.length).filter(i -> match[i] != null).toArray();
      cascaded
          .computeIfAbsent(Ints.asList(columns), unused -> new HashSet<>())
          .add(cells(match, columns));
    }
  }

  void makeVoid() {
    voided = true;
    changed.clear();
    cascaded.clear();
  }

  boolean isVoid() {
    return voided;
  }

  /** The rows that are still current, or nothing if a cascade may have outdated one of them. */
  Optional<List<@Nullable Object[]>> filter(List<@Nullable Object[]> rows) {
    List<@Nullable Object[]> current =
        changed.isEmpty()
            ? rows
            : rows.stream().filter(row -> !changed.contains(cells(row, key))).toList();
    for (var cascade : cascaded.entrySet()) {
      int[] columns = Ints.toArray(cascade.getKey());
      if (current.stream().anyMatch(row -> cascade.getValue().contains(cells(row, columns)))) {
        return Optional.empty();
      }
    }
    return Optional.of(current);
  }

  private boolean hasRoom() {
    if (!voided && ++size > MAX_KEYS) {
      makeVoid();
    }
    return !voided;
  }

  private static Object cells(@Nullable Object[] row, int[] columns) {
    return Arrays.asList(Arrays.stream(columns).mapToObj(i -> row[i]).toArray());
  }
}
