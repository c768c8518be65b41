package io.tidewater.source.capture;

import com.google.common.collect.Sets;
import io.tidewater.format.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The captured tables, by their own names and by those of the tables that they watch. */
final class Routes {
  private final Map<TableName, CapturedTable> tables = new LinkedHashMap<>();
  private final Map<CapturedTable, Set<TableName>> watched = new HashMap<>();
  private final Map<TableName, List<CapturedTable>> watchers = new HashMap<>();

  Collection<CapturedTable> all() {
    return tables.values();
  }

  boolean has(TableName name) {
    return tables.containsKey(name);
  }

  /** A list that later changes to the routes leave alone. */
  List<CapturedTable> watchers(TableName name) {
    return watchers.getOrDefault(name, List.of());
  }

  /** Adds a table, or takes note of what it watches now. */
  void update(CapturedTable table) {
    tables.put(table.name(), table);
    watch(table, table.watched());
  }

  void remove(CapturedTable table) {
    watch(table, Set.of());
    watched.remove(table);
    tables.remove(table.name());
  }

  private void watch(CapturedTable table, Set<TableName> names) {
    Set<TableName> old = Objects.requireNonNullElse(watched.put(table, names), Set.of());
    for (TableName name : Sets.symmetricDifference(old, names)) {
      List<CapturedTable> list = new ArrayList<>(watchers(name));
      if (!list.remove(table)) {
        list.add(table);
      }
      watchers.compute(name, (unused, previous) -> list.isEmpty() ? null : list);
    }
  }
}
