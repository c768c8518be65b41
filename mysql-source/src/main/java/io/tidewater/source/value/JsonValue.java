package io.tidewater.source.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/**
 * A JSON document from MySQL's binary form, printed as MySQL prints it. The binlog client's reader
 * loses digits, signs of times and text outside the JVM's default character set.
 *
 * <p>Its strings hold UTF-8 with one byte to a char, so that they sort as MySQL's keys do.
 */
public sealed interface JsonValue {
  record Scalar(String text) implements JsonValue {}

  record Items(List<JsonValue> items) implements JsonValue {}

  record Members(SortedMap<String, JsonValue> members) implements JsonValue {}

  /** Reads all of a little-endian buffer. */
  static JsonValue parse(ByteBuffer binary) {
    // MySQL takes an empty value, which it can store in a NOT NULL column, for the JSON null.
    return binary.hasRemaining() ? JsonBinary.value(binary.get(), binary) : new Scalar("null");
  }

  default Object cell() {
    StringBuilder out = new StringBuilder();
    print(this, out);
    return Cells.text(out.toString().getBytes(ISO_8859_1));
  }

  private static void print(JsonValue value, StringBuilder out) {
    String separator = "";
    if (value instanceof Scalar scalar) {
      out.append(scalar.text);
    } else if (value instanceof Items array) {
      out.append('[');
      for (JsonValue item : array.items) {
        print(item, out.append(separator));
        separator = ", ";
      }
      out.append(']');
    } else {
      out.append('{');
      for (Map.Entry<String, JsonValue> member : ((Members) value).members.entrySet()) {
        print(
            member.getValue(),
            out.append(separator).append(JsonBinary.quote(member.getKey())).append(": "));
        separator = ", ";
      }
      out.append('}');
    }
  }
}
