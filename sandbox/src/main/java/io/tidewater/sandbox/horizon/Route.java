package io.tidewater.sandbox.horizon;

import com.google.common.base.Splitter;
import io.tidewater.sandbox.horizon.calls.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/**
 * What a method and a path mean.
 *
 * @param variables the decoded parts of the path, by their names in Iceberg's specification
 * @param plainPath the path at a catalog that has no prefix
 */
record Route(Operation operation, Map<String, String> variables, String plainPath) {
  private static final Splitter SEGMENTS = Splitter.on('/');

  static Route of(String method, String path) {
    List<String> segments = SEGMENTS.splitToList(path);
    for (Operation operation : Operation.values()) {
      for (Endpoint endpoint : operation.endpoints()) {
        if (endpoint.httpMethod().equals(method)) {
          Route route = match(operation, SEGMENTS.splitToList(endpoint.path()), segments);
          if (route != null) {
            return route;
          }
        }
      }
    }
    return new Route(Operation.UNKNOWN, Map.of(), path);
  }

  private static @Nullable Route match(
      Operation operation, List<String> pattern, List<String> segments) {
    if (pattern.size() != segments.size()) {
      return null;
    }
    Map<String, String> variables = new HashMap<>();
    List<String> plain = new ArrayList<>();
    for (int i = 0; i < pattern.size(); i++) {
      String part = pattern.get(i);
      if (part.startsWith("{")) {
        variables.put(part.substring(1, part.length() - 1), RESTUtil.decodeString(segments.get(i)));
      } else if (!part.equals(segments.get(i))) {
        return null;
      }
      if (!part.equals("{prefix}")) {
        plain.add(segments.get(i));
      }
    }
    return new Route(operation, variables, String.join("/", plain));
  }

  String variable(String name) {
    return variables.getOrDefault(name, "");
  }
}
