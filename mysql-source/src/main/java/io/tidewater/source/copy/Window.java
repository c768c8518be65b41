package io.tidewater.source.copy;

import com.google.common.primitives.Ints;
import io.tidewater.format.Change;
import io.tidewater.format.TableShape;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the stream did to a table while a chunk was being read. The chunk's rows may be from before
 * or after any of it, so those that it touched are left to the stream.
 */
final class Window {
  private static final int MAX_KEYS = 100_000;

  private final List<Integer> key;
  private final Set<Object> changed = new HashSet<>();
  private final Map<List<Integer>, Set<Object>> cascaded = new HashMap<>();
  private int size;
  private boolean voided;

  Window(TableShape shape) {
    this.key = Ints.asList(shape.identity());
  }

  void changed(@Nullable Object[] row) {
    if (hasRoom()) {
      changed.add(Change.cellsAt(row, key));
    }
  }

  void cascaded(Change.Cascade cascade) {
    if (hasRoom()) {
      List<Integer> places = cascade.places();
      cascaded
          .computeIfAbsent(places, unused -> new HashSet<>())
          .add(Change.cellsAt(cascade.match(), places));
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
            : rows.stream().filter(row -> !changed.contains(Change.cellsAt(row, key))).toList();
    for (var cascade : cascaded.entrySet()) {

      if (current.stream()
          .anyMatch(row -> cascade.getValue().contains(Change.cellsAt(row, cascade.getKey())))) {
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
}
