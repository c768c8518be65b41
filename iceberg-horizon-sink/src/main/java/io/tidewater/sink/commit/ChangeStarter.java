package io.tidewater.sink.commit;

import io.tidewater.format.Column;
import io.tidewater.format.MergeMode;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import io.tidewater.sink.delta.HeldChanges;
import io.tidewater.sink.delta.LiveFiles;
import io.tidewater.sink.delta.PendingChanges;
import io.tidewater.sink.delta.StreamedChanges;
import io.tidewater.sink.layout.Form;
import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.layout.WriteMode;
import io.tidewater.sink.stream.Halt;
import io.tidewater.sink.tables.TableSettings;
import java.util.Collections;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;

/**
 * Decides how changes start: on which layout, and whether they replace the table's rows or are
 * compared with them.
 */
final class ChangeStarter {
  private final TableName name;
  private final TableSettings settings;
  private final PinnedTable table;
  private final LiveFiles live;

  ChangeStarter(TableName name, TableSettings settings, PinnedTable table, LiveFiles live) {
    this.name = name;
    this.settings = settings;
    this.table = table;
    this.live = live;
  }

  /** For changes to the rows that the table has. */
  PendingChanges resume(TableShape shape) {
    StoredForm stored = StoredForm.read(table.metadata(), settings.form());
    return isOtherMode(stored)
        ? afresh(shape, false)
        : reform(
            start(
                Layout.existing(name, shape, stored.form(), table.metadata()),
                PendingChanges.Scope.CHANGES,
                false),
            stored,
            shape);
  }

  /** For a whole copy. */
  PendingChanges copy(TableShape shape, boolean exact) {
    TableMetadata metadata = table.metadata();
    StoredForm stored = StoredForm.read(metadata, settings.form());
    boolean keepsPast = stored.form().keepsPast(shape);
    if (isOtherMode(stored) || !table.hasRows() || (!keepsPast && shape.merge() == null)) {
      return afresh(shape, exact);
    }
    TableShape known = withoutClashes(shape, stored.form());
    Layout layout = Layout.fresh(known, stored.form(), metadata.schema(), metadata.lastColumnId());
    if (!keepsPast
        && (layout.lastFieldId() != metadata.lastColumnId()
            || layout.schema().columns().size() != metadata.schema().columns().size())) {
      return afresh(shape, exact);
    }
    if ((shape.merge() == MergeMode.INSERT || shape.merge() == MergeMode.UPDATE)
        && Collections.max(layout.identity()) > metadata.lastColumnId()) {
      throw new Halt(
          name,
          "its match key has a column that is new, renamed or retyped, so its old rows can no"
              + " longer be matched",
          "Undo that, or drop the Iceberg table and name the table in the source's recopy.tables");
    }
    return reform(start(layout, PendingChanges.Scope.RECONCILIATION, exact), stored, shape);
  }

  /** Leaves out a new column whose name another still has from an earlier rename. */
  private static TableShape withoutClashes(TableShape shape, Form form) {
    Set<String> given =
        shape.columns().stream()
            .map(Column::name)
            .filter(form::isRenamed)
            .map(form::column)
            .collect(Collectors.toSet());
    return new TableShape(
        shape.columns().stream()
            .filter(column ->
                form.isRenamed(column.name()) || !given.contains(form.column(column.name())))
            .toList(),
        shape.key(),
        shape.doc(),
        shape.merge());
  }

  /** For a table that has just been emptied. */
  PendingChanges empty(Layout layout) {
    return start(layout, PendingChanges.Scope.REPLACEMENT, false);
  }

  /** Only an empty table can get another mode. */
  private boolean isOtherMode(StoredForm stored) {
    WriteMode mode = stored.form().mode();
    if (mode != settings.form().mode() && table.hasRows()) {
      throw new Halt(
          name,
          "its Iceberg table was filled in the write mode %s, and the settings now say %s"
              .formatted(mode.label(), settings.form().mode().label()),
          "Set its write-mode back. For the new mode, give it another name or drop the Iceberg"
              + " table, and then copy it again");
    }
    return mode != settings.form().mode();
  }

  private PendingChanges afresh(TableShape shape, boolean exact) {
    TableMetadata metadata = table.metadata();
    settings.form().check(name, shape);
    // With no rows, there is nothing to keep an old column for.
    Layout layout =
        Layout.fresh(shape, settings.form(), metadata.schema(), metadata.lastColumnId())
            .withoutRetired();
    return start(layout, PendingChanges.Scope.REPLACEMENT, exact);
  }

  private PendingChanges reform(PendingChanges pending, StoredForm stored, TableShape shape) {
    Form wanted = settings.form();
    boolean rehashes =
        !wanted.keyHash().isEmpty()
            && (stored.form().keyHash().isEmpty()
                || !stored.equals(StoredForm.of(pending.layout())));
    if (rehashes || !stored.form().equals(wanted)) {
      wanted.check(name, shape);
      pending.alter(shape, wanted, new Object[0], rehashes);
    }
    return pending;
  }

  private PendingChanges start(Layout layout, PendingChanges.Scope scope, boolean exact) {
    boolean partitioned =
        table.metadata().spec().isPartitioned()
            || settings.partitionBy().terms().stream()
                .anyMatch(term -> layout.find(term.column()).isPresent());
    // Rows that replace an empty table have nothing to be compared with.
    boolean compares = layout.shape().merge() != null && scope != PendingChanges.Scope.REPLACEMENT;
    return layout.form().mode() != WriteMode.MIRROR || partitioned || compares
        ? new HeldChanges(layout, scope, exact, live)
        : new StreamedChanges(layout, scope, exact, table::view, live);
  }
}
