package io.tidewater.sandbox.horizon.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import io.tidewater.sandbox.horizon.calls.Call;
import io.tidewater.sandbox.horizon.calls.Refusal;
import io.tidewater.sandbox.horizon.calls.Reply;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.apache.iceberg.SchemaParser;

/** The rules for creating a table. */
public final class Creations {
  private static final int HINT_LENGTH = 40;

  private final String root;
  private final Pacing pacing;

  /** Tables are placed beneath {@code root}. */
  public Creations(String root, Pacing pacing) {
    this.root = root;
    this.pacing = pacing;
  }

  /** Checks the request, and passes it on with what Horizon adds. */
  public Reply create(
      Call call, ObjectNode request, SchemaSettings settings, Supplier<Reply> catalog) {
    Refusal.unless(settings.hasVolume(), 403);
    Refusal.unless(
        !request.hasNonNull("location") && !request.path("stage-create").asBoolean(),
        "Setting a table's location is not supported");
    Names.check(call.table());
    Names.checkColumns(SchemaParser.fromJson(request.path("schema")));
    request.path("properties").fieldNames().forEachRemaining(Names::checkProperty);
    Refusal.unless(!settings.hasNativeTable(call.table()), 500);
    request.put(
        "location",
        "%s/%s/%s.%08x"
            .formatted(
                root,
                hint(call.namespace()),
                hint(call.table()),
                ThreadLocalRandom.current().nextInt()));
    request.withObjectProperty("properties").put("created-at", Instant.now().toString());
    return pacing.creation(call, catalog);
  }

  private static String hint(String name) {
    return Ascii.truncate(name.replaceAll("\\W", "_"), HINT_LENGTH, "");
  }
}
