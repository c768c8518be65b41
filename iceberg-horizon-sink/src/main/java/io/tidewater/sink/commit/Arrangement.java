package io.tidewater.sink.commit;

import io.tidewater.format.TableName;
import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.stream.Halt;
import io.tidewater.sink.tables.TableSettings;
import io.tidewater.sink.tables.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.ReplaceSortOrder;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types.NestedField;

/** Gives a table the partitions and the sort order that its settings ask for. */
final class Arrangement {
  private record Bound(int fieldId, String column, Terms.Term term) {
    Term expression() {
      return Expressions.transform(column, term.transform());
    }

    boolean is(PartitionField field) {
      return field.sourceId() == fieldId
          && field.transform().toString().equals(term.transform().toString());
    }
  }

  private final TableName name;
  private final TableSettings settings;

  Arrangement(TableName name, TableSettings settings) {
    this.name = name;
    this.settings = settings;
  }

  /** The schema, partitions and order of a new table. */
  TableMetadata draft(Layout layout) {
    TableMetadata blank =
        TableMetadata.newTableMetadata(
            layout.schema(),
            PartitionSpec.unpartitioned(),
            "draft",
            Map.of(TableProperties.FORMAT_VERSION, "3"));
    FileIO io = new InMemoryFileIO();
    BaseTable table =
        new BaseTable(
            new StagedOperations(new StaticTableOperations(blank, io, null), blank, io),
            name.toString());
    apply(table, Layout.fresh(layout.shape(), layout.form(), blank.schema(), blank.lastColumnId()));
    return table.operations().current();
  }

  /**
   * Stages what is needed, and returns whether anything was. A column that the table is yet to get
   * is left for the next time.
   */
  boolean apply(BaseTable table, Layout layout) {
    int spec = table.spec().specId();
    int order = table.sortOrder().orderId();
    try {
      if (settings.partitionBy().isGiven()) {
        partition(table, bind(settings.partitionBy(), table, layout));
      }
      if (settings.sortBy().isGiven()) {
        ReplaceSortOrder update = table.replaceSortOrder();
        for (Bound wanted : bind(settings.sortBy(), table, layout)) {
          if (wanted.term.direction() == SortDirection.ASC) {
            update.asc(wanted.expression(), wanted.term.nulls());
          } else {
            update.desc(wanted.expression(), wanted.term.nulls());
          }
        }
        update.commit();
      }
    } catch (IllegalArgumentException | ValidationException e) {
      throw new Halt(
          name,
          "Iceberg refuses its partition-by or sort-by (" + e.getMessage() + ")",
          "Change that setting");
    }
    Stream.concat(
            table.spec().fields().stream().map(PartitionField::sourceId),
            table.sortOrder().fields().stream().map(SortField::sourceId))
        .filter(id -> layout.schema().findField(id) == null)
        .findFirst()
        .ifPresent(id -> {
          throw new Halt(
              name,
              "its Iceberg table is partitioned or sorted by "
                  + table.schema().findColumnName(id)
                  + ", which MySQL has dropped or retyped",
              "Set its partition-by or sort-by to other columns, or to none");
        });
    return spec != table.spec().specId() || order != table.sortOrder().orderId();
  }

  private static void partition(BaseTable table, List<Bound> wanted) {
    List<PartitionField> fields = table.spec().fields();
    List<PartitionField> surplus =
        fields.stream().filter(field -> wanted.stream().noneMatch(one -> one.is(field))).toList();
    List<Bound> missing =
        wanted.stream().filter(one -> fields.stream().noneMatch(one::is)).toList();
    if (!surplus.isEmpty() || !missing.isEmpty()) {
      UpdatePartitionSpec update = table.updateSpec();
      surplus.forEach(field -> update.removeField(field.name()));
      missing.forEach(one -> update.addField(one.expression()));
      update.commit();
    }
  }

  private List<Bound> bind(Terms terms, BaseTable table, Layout layout) {
    List<Bound> bound = new ArrayList<>();
    for (Terms.Term term : terms.terms()) {
      NestedField field =
          layout
              .find(term.column())
              .filter(found -> term.transform().canTransform(found.type()))
              .orElse(null);
      if (field == null && terms.strict()) {
        throw new Halt(
            name,
            "it has no column " + term.column() + " of a type that " + term.transform() + " takes",
            "Change " + terms.setting());
      }
      String column = field == null ? null : table.schema().findColumnName(field.fieldId());
      if (field != null && column != null) {
        bound.add(new Bound(field.fieldId(), column, term));
      }
    }
    return bound;
  }
}
