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
  /** A value that is still in binary form, of which only a partial update needs the parts. */
  record Stored(int type, ByteBuffer bytes) implements JsonValue {}

  record Items(List<JsonValue> items) implements JsonValue {}

  record Members(SortedMap<String, JsonValue> members) implements JsonValue {}

  /** Reads all of a little-endian buffer. */
  static JsonValue parse(ByteBuffer binary) {
    // MySQL takes an empty value, which it can store in a NOT NULL column, for the JSON null.
    return binary.hasRemaining()
        ? new Stored(binary.get(), Numbers.slice(binary, binary.remaining()))
        : new Stored(JsonBinary.LITERAL, ByteBuffer.allocate(1));
  }

  /** An array or an object as its parts, which can be changed. */
  default JsonValue opened() {
    return this instanceof Stored stored ? JsonBinary.open(stored) : this;
  }

  default Object cell() {
    StringBuilder out =
        new StringBuilder(this instanceof Stored stored ? stored.bytes.limit() : 16);
    print(this, out);
    return Cells.text(out.toString().getBytes(ISO_8859_1));
  }

  private static void print(JsonValue value, StringBuilder out) {
    String separator = "";
    if (value instanceof Stored stored) {
      JsonBinary.print(stored.type, stored.bytes.rewind(), out);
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
            JsonBinary.quote(member.getKey(), out.append(separator)).append(": "));
        separator = ", ";
      }
      out.append('}');
    }
  }
}
