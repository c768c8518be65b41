package io.tidewater.source.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads MySQL's binary JSON. */
final class JsonBinary {
  private static final int SMALL_OBJECT = 0;
  private static final int LARGE_OBJECT = 1;
  private static final int SMALL_ARRAY = 2;
  private static final int LARGE_ARRAY = 3;
  static final int LITERAL = 4;
  private static final int INT16 = 5;
  private static final int UINT16 = 6;
  private static final int INT32 = 7;
  private static final int UINT32 = 8;
  private static final int INT64 = 9;
  private static final int UINT64 = 10;
  private static final int DOUBLE = 11;
  private static final int STRING = 12;
  private static final int OPAQUE = 15;

  private static final List<String> LITERALS = List.of("null", "true", "false");
  private static final Comparator<String> KEY_ORDER =
      Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

  private JsonBinary() {}

  /**
   * An array or an object: a count, a size, an entry for each key and each value, and their data.
   */
  private record Container(boolean object, int width, int count, ByteBuffer in) {
    static Container of(int type, ByteBuffer bytes) {
      ByteBuffer in = Numbers.slice(bytes, bytes.remaining());
      int width = type == SMALL_OBJECT || type == SMALL_ARRAY ? 2 : 4;
      return new Container(
          type <= LARGE_OBJECT, width, Math.toIntExact(Numbers.littleEndian(in, width)), in);
    }

    String key(int index) {
      int offset = offset(2 * width + index * (width + 2));
      int length = in.getChar();
      return text(in.position(offset), length);
    }

    /** Moves to a value, and returns its type. */
    int seek(int index) {
      int entry = 2 * width + (object ? count * (width + 2) : 0) + index * (1 + width);
      int type = in.get(entry);
      boolean inline = type >= LITERAL && type <= (width == 2 ? UINT16 : UINT32);
      in.position(inline ? entry + 1 : offset(entry + 1));
      return type;
    }

    private int offset(int at) {
      return Math.toIntExact(Numbers.littleEndian(in.position(at), width));
    }
  }

  /** Prints the value at the buffer's position. */
  static void print(int type, ByteBuffer in, StringBuilder out) {
    switch (type) {
      case SMALL_OBJECT, LARGE_OBJECT, SMALL_ARRAY, LARGE_ARRAY ->
          print(Container.of(type, in), out);
      case LITERAL -> out.append(LITERALS.get(in.get()));
      case INT16 -> out.append(in.getShort());
      case UINT16 -> out.append((int) in.getChar());
      case INT32 -> out.append(in.getInt());
      case UINT32 -> out.append(Integer.toUnsignedLong(in.getInt()));
      case INT64 -> out.append(in.getLong());
      case UINT64 -> out.append(Long.toUnsignedString(in.getLong()));
      case DOUBLE -> {
        String text = Numbers.text(in.getDouble());
        out.append(text).append(text.contains(".") || text.contains("e") ? "" : ".0");
      }
      case STRING -> quote(text(in, variableLength(in)), out);
      case OPAQUE -> out.append(opaque(in.get() & 0xFF, Numbers.slice(in, variableLength(in))));
      default -> throw new Undecodable("a JSON value has the unknown type " + type);
    }
  }

  private static void print(Container container, StringBuilder out) {
    out.append(container.object ? '{' : '[');
    for (int i = 0; i < container.count; i++) {
      out.append(i == 0 ? "" : ", ");
      if (container.object) {
        quote(container.key(i), out).append(": ");
      }
      print(container.seek(i), container.in, out);
    }
    out.append(container.object ? '}' : ']');
  }

  static JsonValue open(JsonValue.Stored value) {
    if (value.type() < SMALL_OBJECT || value.type() > LARGE_ARRAY) {
      return value;
    }
    Container container = Container.of(value.type(), value.bytes().rewind());
    List<JsonValue> items = new ArrayList<>();
    SortedMap<String, JsonValue> members = new TreeMap<>(KEY_ORDER);
    for (int i = 0; i < container.count; i++) {
      items.add(
          new JsonValue.Stored(
              container.seek(i), Numbers.slice(container.in, container.in.remaining())));
      if (container.object) {
        members.put(container.key(i), items.get(i));
      }
    }
    return container.object ? new JsonValue.Members(members) : new JsonValue.Items(items);
  }

  static StringBuilder quote(String text, StringBuilder out) {
    out.append('"');
    int plain = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c == '"' || c == '\\') {
        int escape = "\"\\\b\f\n\r\t".indexOf(c);
        out.append(text, plain, i)
            .append('\\')
            .append(
                escape >= 0
                    ? "\"\\bfnrt".substring(escape, escape + 1)
                    : "u" + HexFormat.of().toHexDigits(c));
        plain = i + 1;
      }
    }
    return out.append(text.substring(plain)).append('"');
  }

  private static String quote(String text) {
    return quote(text, new StringBuilder()).toString();
  }

  /** A value of one of MySQL's column types, by its number in the protocol. */
  private static String opaque(int type, ByteBuffer in) {
    return switch (type) {
      case 246 -> {
        int precision = in.get();
        int scale = in.get();
        yield Numbers.decimal(in, precision, scale).toPlainString();
      }
      case 10 ->
          quote(Temporals.text(Temporals.packedDateTime(in.getLong(), 0), 0).substring(0, 10));
      case 11 -> quote(Temporals.packedTimeText(in.getLong(), 6));
      case 7, 12 -> quote(Temporals.text(Temporals.packedDateTime(in.getLong(), 6), 6));
      case 253 -> quote(text(in, in.remaining()));
      default ->
          quote(
              "base64:type"
                  + type
                  + ":"
                  + Base64.getMimeEncoder(76, new byte[] {'\n'})
                      .encodeToString(Numbers.bytes(in, in.remaining())));
    };
  }

  private static String text(ByteBuffer in, int length) {
    return new String(Numbers.bytes(in, length), ISO_8859_1);
  }

  private static int variableLength(ByteBuffer in) {
    int length = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      length |= (next & 0x7F) << shift;
      if (next >= 0) {
        return length;
      }
    }
  }
}
