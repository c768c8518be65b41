package io.tidewater.source.capture;

import io.tidewater.format.Change;
import io.tidewater.format.TableName;
import io.tidewater.source.binlog.RowEvent;
import io.tidewater.source.schema.ColumnDef;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.schema.ColumnType.Kind;
import io.tidewater.source.schema.ForeignKey;
import io.tidewater.source.schema.ForeignKey.Action;
import io.tidewater.source.schema.Lineage;
import io.tidewater.source.schema.TableDef;
import io.tidewater.source.value.Cells;
import io.tidewater.source.value.RowMapping;
import io.tidewater.source.value.Treatment;
import io.tidewater.source.value.Undecodable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Works out, from the row events of its ancestors, what foreign keys did to a table. */
final class CascadeWatch {
  private static final Set<Kind> COMPARED_BY_VALUE =
      EnumSet.of(
          Kind.TINYINT,
          Kind.SMALLINT,
          Kind.MEDIUMINT,
          Kind.INT,
          Kind.BIGINT,
          Kind.DECIMAL,
          Kind.YEAR,
          Kind.DATE,
          Kind.DATETIME,
          Kind.TIMESTAMP,
          Kind.BINARY,
          Kind.VARBINARY);

  /**
   * A foreign key whose action on a delete, or else on an update, reaches the table.
   *
   * @param cells where the table's rows have the key's columns, or null if only a copy can tell
   */
  private record Trigger(
      boolean onDelete,
      boolean deletes,
      boolean setsNull,
      List<Integer> parentColumns,
      @Nullable List<Integer> cells) {}

  private record Parent(TableDef table, List<Trigger> triggers, BitSet columns) {}

  private final Lineage lineage;
  private final RowMapping mapping;
  private final Map<TableName, Parent> parents = new HashMap<>();

  CascadeWatch(Lineage lineage, RowMapping mapping) {
    this.lineage = lineage;
    this.mapping = mapping;
    for (TableDef child : lineage.tables()) {
      for (ForeignKey key : child.foreignKeys()) {
        lineage
            .find(key.parent())
            .ifPresent(parent -> {
              watch(parent, child, key, true);
              // MySQL refuses an update that would cascade into the same table.
              if (!parent.name().equals(child.name())) {
                watch(parent, child, key, false);
              }
            });
      }
    }
  }

  /**
   * Gives the event's effects on the table.
   *
   * @throws Undecodable if one of them cannot be expressed exactly
   */
  void follow(RowEvent event, Consumer<Change.Cascade> out) {
    Parent parent = parents.get(event.table());
    if (parent == null
        || event.kind() == RowEvent.Kind.INSERT
        || !event.cascades()
        || !event.mayChange(parent.columns)) {
      return;
    }
    boolean delete = event.kind() == RowEvent.Kind.DELETE;
    if (parent.triggers.stream().noneMatch(trigger -> trigger.onDelete == delete)) {
      return;
    }
    event.read(
        parent.table,
        parent.columns,
        parent.columns,
        (before, after) -> {
          for (Trigger trigger : parent.triggers) {
            if (trigger.onDelete == delete && fires(trigger, before, after)) {
              out.accept(effect(event.table(), trigger, before, after));
            }
          }
        });
  }

  private static boolean fires(
      Trigger trigger, @Nullable Object[] before, @Nullable Object[] after) {
    boolean changed = trigger.onDelete;
    for (int column : trigger.parentColumns) {
      if (before[column] == null) {
        return false;
      }
      changed = changed || !before[column].equals(after[column]);
    }
    return changed;
  }

  private Change.Cascade effect(
      TableName parent, Trigger trigger, @Nullable Object[] before, @Nullable Object[] after) {
    if (trigger.cells == null) {
      throw new Undecodable("a change to " + parent + " may have cascaded into it");
    }
    @Nullable Object[] match = new Object[mapping.shape().columns().size()];
    @Nullable Object[] set = new Object[match.length];
    for (int i = 0; i < trigger.cells.size(); i++) {
      int column = trigger.parentColumns.get(i);
      match[trigger.cells.get(i)] = before[column];
      set[trigger.cells.get(i)] = trigger.deletes || trigger.setsNull ? null : after[column];
    }
    return new Change.Cascade(match, trigger.deletes ? null : set);
  }

  private void watch(TableDef parent, TableDef child, ForeignKey key, boolean onDelete) {
    Action action = onDelete ? key.onDelete() : key.onUpdate();
    boolean deletes = onDelete && action == Action.CASCADE;
    boolean deep = goesOn(child, key, deletes, new HashSet<>());
    List<Integer> columns = key.parentColumns().stream().map(parent::indexOf).toList();
    if (action == Action.NONE
        || columns.contains(-1)
        || (!deep && !child.name().equals(lineage.table().name()))) {
      return;
    }
    List<Integer> cells =
        deep || !isExpressible(parent, key, deletes)
            ? null
            : key.columns().stream()
                .map(column -> mapping.shape().indexOf(child.column(column).id()))
                .toList();
    Parent watched =
        parents.computeIfAbsent(
            parent.name(), unused -> new Parent(parent, new ArrayList<>(), new BitSet()));
    watched.triggers.add(new Trigger(onDelete, deletes, action == Action.SET_NULL, columns, cells));
    columns.forEach(watched.columns::set);
  }

  /** Whether deleting rows of a table, or else setting a key's columns, cascades on into ours. */
  private boolean goesOn(TableDef table, ForeignKey via, boolean deletes, Set<List<Object>> seen) {
    if (!seen.add(List.of(table.name(), via, deletes))) {
      return false;
    }
    for (TableDef child : lineage.tables()) {
      for (ForeignKey key : child.foreignKeys()) {
        Action action = deletes ? key.onDelete() : key.onUpdate();
        if (key.parent().equals(table.name())
            && action != Action.NONE
            && (deletes || overlap(table, key.parentColumns(), via.columns()))
            && (child.name().equals(lineage.table().name())
                || goesOn(child, key, deletes && action == Action.CASCADE, seen))) {
          return true;
        }
      }
    }
    return false;
  }

  /** The sink must find the same rows as MySQL, and a change of cells must change nothing else. */
  private boolean isExpressible(TableDef parent, ForeignKey key, boolean deletes) {
    TableDef table = lineage.table();
    for (int i = 0; i < key.columns().size(); i++) {
      int index = table.indexOf(key.columns().get(i));
      ColumnType own = table.columns().get(index).type();
      ColumnType other = parent.column(key.parentColumns().get(i)).type();
      boolean sameCells =
          own.kind() == other.kind()
              && Cells.type(own).equals(Cells.type(other))
              && own.scale() == other.scale()
              && (own.kind() != Kind.BINARY || own.length() == other.length());
      if (!sameCells
          || !COMPARED_BY_VALUE.contains(own.kind())
          || mapping.treatment(index) != Treatment.DEFAULT) {
        return false;
      }
    }
    return table.keyed()
        && (deletes
            || (!overlap(table, table.key().columns(), key.columns())
                && key.columns().stream()
                    .noneMatch(column -> table.column(column).role() == ColumnDef.Role.INPUT)));
  }

  private static boolean overlap(TableDef table, List<String> some, List<String> others) {
    return some.stream()
        .anyMatch(column ->
            others.stream().anyMatch(other -> table.indexOf(column) == table.indexOf(other)));
  }
}
