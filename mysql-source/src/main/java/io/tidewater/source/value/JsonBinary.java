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
  private static final int LITERAL = 4;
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

  static JsonValue value(int type, ByteBuffer in) {
    if (type >= SMALL_OBJECT && type <= LARGE_ARRAY) {
      return container(
          type <= LARGE_OBJECT,
          type == SMALL_OBJECT || type == SMALL_ARRAY ? 2 : 4,
          Numbers.slice(in, in.remaining()));
    }
    return new JsonValue.Scalar(
        switch (type) {
          case LITERAL -> LITERALS.get(in.get());
          case INT16 -> Short.toString(in.getShort());
          case UINT16 -> Integer.toString(in.getChar());
          case INT32 -> Integer.toString(in.getInt());
          case UINT32 -> Integer.toUnsignedString(in.getInt());
          case INT64 -> Long.toString(in.getLong());
          case UINT64 -> Long.toUnsignedString(in.getLong());
          case DOUBLE -> {
            String text = Numbers.text(in.getDouble());
            yield text.contains(".") || text.contains("e") ? text : text + ".0";
          }
          case STRING -> quote(text(in, variableLength(in)));
          case OPAQUE -> opaque(in.get() & 0xFF, Numbers.slice(in, variableLength(in)));
          default -> throw new Undecodable("a JSON value has the unknown type " + type);
        });
  }

  static String quote(String text) {
    StringBuilder out = new StringBuilder(text.length() + 2).append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c >= ' ' && c != '"' && c != '\\') {
        out.append(c);
      } else {
        int escape = "\"\\\b\f\n\r\t".indexOf(c);
        out.append('\\')
            .append(
                escape >= 0
                    ? "\"\\bfnrt".substring(escape, escape + 1)
                    : "u" + HexFormat.of().toHexDigits(c));
      }
    }
    return out.append('"').toString();
  }

  private static JsonValue container(boolean object, int width, ByteBuffer in) {
    int count = Math.toIntExact(Numbers.littleEndian(in, width));
    int keys = 2 * width;
    int values = keys + (object ? count * (width + 2) : 0);
    List<JsonValue> items = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int type = in.position(values + i * (1 + width)).get();
      boolean inline = type >= LITERAL && type <= (width == 2 ? UINT16 : UINT32);
      items.add(
          value(type, inline ? in : in.position(Math.toIntExact(Numbers.littleEndian(in, width)))));
    }
    if (!object) {
      return new JsonValue.Items(items);
    }
    SortedMap<String, JsonValue> members = new TreeMap<>(KEY_ORDER);
    for (int i = 0; i < count; i++) {
      int offset =
          Math.toIntExact(Numbers.littleEndian(in.position(keys + i * (width + 2)), width));
      int length = in.getChar();
      members.put(text(in.position(offset), length), items.get(i));
    }
    return new JsonValue.Members(members);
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
