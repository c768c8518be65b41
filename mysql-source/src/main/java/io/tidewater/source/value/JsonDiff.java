package io.tidewater.source.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import io.tidewater.format.Json;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Applies the partial updates that {@code binlog_row_value_options=PARTIAL_JSON} logs. */
public final class JsonDiff {
  private static final int REPLACE = 0;
  private static final int INSERT = 1;
  private static final int REMOVE = 2;
  private static final Pattern STEP =
      Pattern.compile("\\G(?:\\.(\"(?:[^\"\\\\]|\\\\.)*+\")|\\.([^.\\[\"*]+)|\\[(\\d{1,9})])");

  private JsonDiff() {}

  /** The document after all the diffs in a little-endian buffer. */
  public static JsonValue apply(JsonValue stored, ByteBuffer diffs) {
    JsonValue document = stored.opened();
    while (diffs.hasRemaining()) {
      int operation = diffs.get();
      List<Object> path = steps(new String(Numbers.bytes(diffs, Numbers.packed(diffs)), UTF_8));
      JsonValue value =
          operation == REMOVE ? null : JsonValue.parse(Numbers.slice(diffs, Numbers.packed(diffs)));
      JsonValue parent = document;
      for (Object step : path.subList(0, path.size() - 1)) {
        JsonValue child = child(parent, step).opened();
        change(parent, step, REPLACE, child);
        parent = child;
      }
      change(parent, path.get(path.size() - 1), operation, value);
    }
    return document;
  }

  private static void change(
      JsonValue parent, Object step, int operation, @Nullable JsonValue value) {
    if (operation == REPLACE || operation == REMOVE) {
      child(parent, step);
    } else if (operation != INSERT) {
      throw unsure();
    }
    if (parent instanceof JsonValue.Members object && step instanceof String key) {
      object.members().compute(key, (unused, old) -> value);
    } else if (parent instanceof JsonValue.Items array && step instanceof Integer index) {
      if (operation != INSERT) {
        array.items().remove(index.intValue());
      }
      if (value != null) {
        array.items().add(Math.min(index, array.items().size()), value);
      }
    } else {
      throw unsure();
    }
  }

  private static JsonValue child(JsonValue parent, Object step) {
    JsonValue child = null;
    if (parent instanceof JsonValue.Members object && step instanceof String key) {
      child = object.members().get(key);
    } else if (parent instanceof JsonValue.Items array && step instanceof Integer index) {
      child = Iterables.get(array.items(), index, null);
    }
    if (child == null) {
      throw unsure();
    }
    return child;
  }

  /** Keys and indexes. */
  private static List<Object> steps(String path) {
    List<Object> steps = new ArrayList<>();
    Matcher step = STEP.matcher(path.substring(1));
    int end = 0;
    while (step.find()) {
      String key = step.group(1) != null ? Json.read(step.group(1), String.class) : step.group(2);
      steps.add(
          key == null
              ? Integer.valueOf(step.group(3))
              : new String(key.getBytes(UTF_8), ISO_8859_1));
      end = step.end();
    }
    if (steps.isEmpty() || end != path.length() - 1) {
      throw unsure();
    }
    return steps;
  }

  private static Undecodable unsure() {
    return new Undecodable("a partial JSON update has a path that cannot be followed");
  }
}
