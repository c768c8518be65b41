package io.tidewater.sandbox.horizon.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidewater.sandbox.horizon.calls.Call;
import io.tidewater.sandbox.horizon.calls.Refusal;
import io.tidewater.sandbox.horizon.calls.Reply;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequestParser;
import org.apache.iceberg.types.Types;

/** The rules for a commit. */
public final class Commits {
  private final Catalog tables;
  private final Pacing pacing;
  private final Manifests manifests = new Manifests();

  public Commits(Catalog tables, Pacing pacing) {
    this.tables = tables;
    this.pacing = pacing;
  }

  /** Checks the request, and passes it on without what Horizon would drop. */
  public Reply commit(
      Call call, ObjectNode request, SchemaSettings settings, Supplier<Reply> catalog) {
    Refusal.unless(!settings.hasPolicy(call.table()), 403);
    UpdateTableRequest parsed = UpdateTableRequestParser.fromJson(request);
    Refusal.unless(
        parsed.requirements().stream()
            .noneMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance),
        "Setting a table's location is not supported");
    Reply reply =
        pacing.commit(
            call,
            () -> {
              Table table = tables.loadTable(call.identifier());
              Refusal.unless(isCurrent(table, parsed), 409);
              check(table, parsed.updates(), settings);
              if (settings.dropsCustomState()) {
                CustomState.drop(request, table);
              }
              return catalog.get();
            });
    return reply.status() == 409 ? Reply.error(409) : reply;
  }

  // A stale commit may list files that have expired since, and is a conflict all the same.
  private static boolean isCurrent(Table table, UpdateTableRequest request) {
    try {
      TableMetadata current = ((BaseTable) table).operations().current();
      request.requirements().forEach(requirement -> requirement.validate(current));
      return true;
    } catch (CommitFailedException e) {
      return false;
    }
  }

  /** Old columns keep their order and come first, and a decimal keeps its type. */
  private static boolean isSeenChange(Schema old, Schema next) {
    List<Types.NestedField> kept =
        old.columns().stream().filter(field -> next.findField(field.fieldId()) != null).toList();
    return IntStream.range(0, kept.size())
        .allMatch(i -> {
          Types.NestedField was = kept.get(i);
          Types.NestedField is = next.columns().get(i);
          return was.fieldId() == is.fieldId()
              && (!(was.type() instanceof Types.DecimalType) || was.type().equals(is.type()));
        });
  }

  private void check(Table table, List<MetadataUpdate> updates, SchemaSettings settings) {
    Map<Integer, Schema> schemas = new TreeMap<>(table.schemas());
    Set<Long> added = new HashSet<>();
    for (MetadataUpdate update : updates) {
      Refusal.unless(
          !(update instanceof MetadataUpdate.SetLocation),
          "Setting a table's location is not supported");
      Refusal.unless(
          !(update instanceof MetadataUpdate.UpgradeFormatVersion),
          "Upgrading the format version is not supported");
      if (update instanceof MetadataUpdate.AddSchema add) {
        Names.checkColumns(add.schema());
        Refusal.unless(
            !settings.refusesUnseenChanges() || isSeenChange(table.schema(), add.schema()),
            "This schema change is not supported");
        schemas.put(add.schema().schemaId(), add.schema());
      } else if (update instanceof MetadataUpdate.SetProperties set) {
        set.updated().keySet().forEach(Names::checkProperty);
      } else if (update instanceof MetadataUpdate.AddSnapshot add) {
        manifests.check(table, add.snapshot(), List.copyOf(schemas.values()));
        added.add(add.snapshot().snapshotId());
      } else if (update instanceof MetadataUpdate.SetSnapshotRef ref) {
        Refusal.unless(ref.name().equals("main"), "Tags and branches are not supported");
        Refusal.unless(added.contains(ref.snapshotId()), "Rollback is not supported");
      }
    }
  }
}
