package io.tidewater.sandbox.horizon.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterators;
import java.util.regex.Pattern;
import org.apache.iceberg.Table;

/** Takes out of a commit the properties and summary keys that Iceberg does not define. */
final class CustomState {
  private static final Pattern STANDARD_PROPERTY =
      Pattern.compile("(write|read|commit|history|gc)\\..*|comment|created-at");
  private static final Pattern STANDARD_SUMMARY =
      Pattern.compile("operation|(added|deleted|removed|total|changed|manifests|entries)-.*");

  private CustomState() {}

  static void drop(ObjectNode request, Table table) {
    ArrayNode updates = request.withArrayProperty("updates");
    for (JsonNode update : updates) {
      keep(update.path("updates"), STANDARD_PROPERTY);
      keep(update.at("/snapshot/summary"), STANDARD_SUMMARY);
    }
    ArrayNode removals =
        updates.addObject().put("action", "remove-properties").putArray("removals");
    table.properties().keySet().stream()
        .filter(STANDARD_PROPERTY.asMatchPredicate().negate())
        .forEach(removals::add);
  }

  private static void keep(JsonNode map, Pattern keys) {
    Iterators.removeIf(map.fieldNames(), key -> !keys.matcher(key).matches());
  }
}
