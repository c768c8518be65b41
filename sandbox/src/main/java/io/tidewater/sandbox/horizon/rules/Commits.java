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
              check(table, parsed.updates());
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

  private void check(Table table, List<MetadataUpdate> updates) {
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
