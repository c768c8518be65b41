package io.tidewater.sink.layout;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import io.tidewater.format.Column;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/**
 * A shape with its Iceberg schema: the shape's columns in order, any retired ones, and then the
 * added ones. A table that keeps its past retires a column that MySQL dropped or retyped, since old
 * rows have values in it.
 *
 * @param types those of the shape's columns and the retired ones
 */
public record Layout(
    TableShape shape, Form form, List<ValueType> types, Schema schema, int lastFieldId) {
  /** Lays a shape over a schema. A field of the same name and type keeps its id. */
  public static Layout fresh(TableShape shape, Form form, Schema old, int lastFieldId) {
    boolean keeps = form.keepsPast(shape);
    List<NestedField> left = new ArrayList<>(old.columns());
    Map<Added, NestedField> added = new EnumMap<>(Added.class);
    if (keeps) {
      for (Added kind : Added.values()) {
        take(left, kind::is).ifPresent(field -> added.put(kind, field));
      }
    }
    List<NestedField> wanted = fields(shape, form);
    List<Added> kinds = form.added();
    List<Optional<NestedField>> kept = new ArrayList<>();
    for (NestedField next : wanted) {
      int index = kept.size() - shape.columns().size();
      kept.add(
          Optional.ofNullable(index < 0 ? null : added.get(kinds.get(index)))
              .or(() ->
                  take(
                      left,
                      field ->
                          field.name().equals(next.name())
                              && (keeps
                                  ? IcebergTypes.widens(field.type(), next.type())
                                  : IcebergTypes.same(field.type(), next.type())))));
    }
    return assign(shape, form, lastFieldId, kept, left);
  }

  /** Finds a shape in the schema of a table that already has it. */
  public static Layout existing(
      TableName table, TableShape shape, Form form, TableMetadata metadata) {
    Layout layout = fresh(shape, form, metadata.schema(), metadata.lastColumnId());
    for (NestedField field : layout.schema.columns()) {
      Type stored = metadata.schema().findType(field.fieldId());
      if (stored == null || !IcebergTypes.same(stored, field.type())) {
        throw new ReplicationException(
            table,
            "its Iceberg table has no column " + field.name() + " of type " + field.type(),
            "Undo the change made to the Iceberg table, or name the table in the source's"
                + " recopy.tables");
      }
    }
    return layout;
  }

  /**
   * Follows a change of shape or form in place: each column keeps its field id, whatever its name.
   */
  public Layout alteredTo(TableShape next, Form nextForm) {
    List<Optional<NestedField>> kept = new ArrayList<>();
    for (Column column : next.columns()) {
      kept.add(Optional.of(shape.indexOf(column.id())).filter(old -> old >= 0).map(this::field));
    }
    for (Added kind : nextForm.added()) {
      kept.add(Optional.of(kind).filter(form.added()::contains).map(this::field));
    }
    List<NestedField> left = new ArrayList<>(schema.columns().subList(0, width()));
    left.removeAll(kept.stream().flatMap(Optional::stream).collect(Collectors.toSet()));
    return assign(next, nextForm, lastFieldId, kept, left);
  }

  public Layout withoutRetired() {
    List<NestedField> fields = new ArrayList<>(schema.columns());
    fields.subList(shape.columns().size(), width()).clear();
    return new Layout(shape, form, shape.types(), new Schema(fields), lastFieldId);
  }

  /** The schema with the fields of an older one in their old order, and new ones after them. */
  public Schema schemaInOrderOf(Schema old) {
    List<Integer> ids = old.columns().stream().map(NestedField::fieldId).toList();
    return new Schema(
        schema.columns().stream()
            .sorted(
                Comparator.comparingInt(field ->
                    ids.contains(field.fieldId()) ? ids.indexOf(field.fieldId()) : ids.size()))
            .toList());
  }

  /** The number of cells in a stored row. One from the source lacks the retired ones. */
  public int width() {
    return types.size();
  }

  public NestedField field(int index) {
    return schema.columns().get(index);
  }

  public NestedField field(Added kind) {
    return field(width() + form.added().indexOf(kind));
  }

  /** The field that a person means, by its name in Iceberg or else in MySQL, in any case. */
  public Optional<NestedField> find(String name) {
    return Stream.of(name, form.column(name))
        .flatMap(typed ->
            schema.columns().stream().filter(field -> field.name().equalsIgnoreCase(typed)))
        .findFirst();
  }

  public boolean hasVariants() {
    return types.stream().anyMatch(type -> type.kind() == ValueType.Kind.VARIANT);
  }

  /**
   * What decides the key index: the ids of the fields that it hashes, and then 0 if they are no
   * key.
   */
  public List<Integer> identity() {
    return IntStream.concat(
            Arrays.stream(shape.identity()).map(index -> field(index).fieldId()),
            shape.keyed() ? IntStream.empty() : IntStream.of(0))
        .boxed()
        .toList();
  }

  private static Layout assign(
      TableShape shape,
      Form form,
      int lastFieldId,
      List<Optional<NestedField>> kept,
      List<NestedField> left) {
    AtomicInteger ids = new AtomicInteger(lastFieldId);
    List<NestedField> fields = new ArrayList<>();
    for (NestedField wanted : fields(shape, form)) {
      NestedField old = kept.get(fields.size()).orElse(null);
      int id = old != null ? old.fieldId() : ids.incrementAndGet();
      Type type =
          old != null && old.type().isNestedType()
              ? old.type()
              : TypeUtil.assignFreshIds(wanted.type(), ids::incrementAndGet);
      fields.add(NestedField.optional(id, wanted.name(), type, wanted.doc()));
    }
    List<ValueType> types = new ArrayList<>(shape.types());
    for (NestedField old : form.keepsPast(shape) ? left : List.<NestedField>of()) {
      IcebergTypes.cells(old.type())
          .ifPresent(type -> {
            fields.add(types.size(), apart(old, "_" + old.fieldId(), fields));
            types.add(type);
          });
    }
    return new Layout(shape, form, List.copyOf(types), new Schema(fields), ids.get());
  }

  /** Every field is optional: even a NOT NULL column may hold an invalid value. */
  private static List<NestedField> fields(TableShape shape, Form form) {
    List<NestedField> fields = new ArrayList<>();
    for (Column column : shape.columns()) {
      fields.add(
          NestedField.optional(
              0,
              form.column(column.name()),
              IcebergTypes.of(column.type()),
              Strings.emptyToNull(column.doc())));
    }
    form.added().forEach(kind -> fields.add(apart(kind.field(form, shape), "_", fields)));
    return fields;
  }

  /** The field, with a suffix for as long as one of the others has its name. */
  private static NestedField apart(NestedField field, String suffix, List<NestedField> others) {
    return others.stream().anyMatch(other -> other.name().equalsIgnoreCase(field.name()))
        ? apart(NestedField.from(field).withName(field.name() + suffix).build(), suffix, others)
        : field;
  }

  private static Optional<NestedField> take(
      List<NestedField> fields, Predicate<NestedField> wanted) {
    int index = Iterables.indexOf(fields, wanted::test);
    return index < 0 ? Optional.empty() : Optional.of(fields.remove(index));
  }
}
