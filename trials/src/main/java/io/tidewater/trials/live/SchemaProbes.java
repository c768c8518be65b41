package io.tidewater.trials.live;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/** Questions about names, schemas and properties. */
final class SchemaProbes {
  private static final String ODD = " ./\"%+é表";

  private final RESTCatalog catalog;
  private final Scratch scratch;

  SchemaProbes(RESTCatalog catalog, Scratch scratch) {
    this.catalog = catalog;
    this.scratch = scratch;
  }

  List<Probe> all() {
    List<Probe> all = new ArrayList<>();
    all.add(new Probe("A nested namespace", this::nestedNamespace));
    for (String character : ODD.codePoints().mapToObj(Character::toString).toList()) {
      all.add(new Probe("'" + character + "' in names", () -> names(character)));
    }
    all.add(change("Decimal widening", s -> s.updateColumn("PRICE", Types.DecimalType.of(20, 2))));
    all.add(change("Required to optional", s -> s.makeColumnOptional("ID")));
    all.add(change("Reordering columns", s -> s.moveFirst("PRICE")));
    all.add(new Probe("A change to a nested column", this::nestedChange));
    all.add(new Probe("Partition evolution", this::partitionEvolution));
    all.add(new Probe("Removing a property", this::removeProperty));
    for (int kilobytes : List.of(4, 64, 1024)) {
      all.add(
          new Probe(
              "A property of " + kilobytes + " KB",
              () -> property("tidewater.probe", "x".repeat(kilobytes << 10))));
    }
    Map.of(
            TableProperties.COMMENT, "probe",
            TableProperties.DELETE_MODE, "merge-on-read",
            TableProperties.MAX_SNAPSHOT_AGE_MS, "86400000",
            TableProperties.MIN_SNAPSHOTS_TO_KEEP, "5")
        .entrySet()
        .stream()
        .sorted(Map.Entry.comparingByKey())
        .map(set ->
            new Probe("Setting " + set.getKey(), () -> property(set.getKey(), set.getValue())))
        .forEach(all::add);
    return all;
  }

  private String nestedNamespace() {
    Namespace nested = Namespace.of(scratch.namespace().level(0), "CHILD");
    catalog.createNamespace(nested);
    return Probe.accepted(catalog.dropNamespace(nested));
  }

  private String names(String character) {
    String column = "A" + character + "B";
    TableIdentifier name = scratch.newName(column);
    scratch.create(
        name, new Schema(Types.NestedField.optional(1, column, Types.LongType.get())), Map.of());
    return Probe.accepted(
        catalog.tableExists(name)
            && catalog.loadTable(name).schema().asStruct().field(column) != null);
  }

  private Probe change(String question, UnaryOperator<UpdateSchema> change) {
    return new Probe(question, () -> change(scratch.table(), change));
  }

  private static String change(Table table, UnaryOperator<UpdateSchema> change) {
    UpdateSchema update = change.apply(table.updateSchema());
    Schema wanted = update.apply();
    Scratch.commit(table, update);
    return Probe.accepted(table.schema().sameSchema(wanted));
  }

  private String nestedChange() {
    Schema schema = new Schema(Types.NestedField.optional(3, "OUTER", Scratch.SCHEMA.asStruct()));
    return change(
        scratch.create(scratch.newName(""), schema, Map.of()),
        update -> update.addColumn("OUTER", "MORE", Types.StringType.get()));
  }

  private String partitionEvolution() {
    Table table = scratch.table();
    Scratch.commit(table, table.updateSpec().addField("ID"));
    return Probe.accepted(table.spec().isPartitioned());
  }

  private String removeProperty() {
    Table table = scratch.create(scratch.newName(""), Scratch.SCHEMA, Map.of("probe", "1"));
    Scratch.commit(table, table.updateProperties().remove("probe"));
    return Probe.accepted(!table.properties().containsKey("probe"));
  }

  private String property(String key, String value) {
    Table table = scratch.table();
    Scratch.commit(table, table.updateProperties().set(key, value));
    return Probe.accepted(value.equals(table.properties().get(key)));
  }
}
