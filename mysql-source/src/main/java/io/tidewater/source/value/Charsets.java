package io.tidewater.source.value;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Converts text to UTF-8 exactly as the server does, by asking it about each character once. Java
 * lacks some of MySQL's character sets, and differs on many others. Not thread-safe.
 */
public final class Charsets {
  /** The server's conversions. */
  public interface Server {
    /** For each character, its UTF-8. */
    List<byte[]> convert(String charset, List<byte[]> characters);

    String charsetOf(int collationId);
  }

  private static final int BATCH = 256;

  private final Server server;
  private final Map<String, UnaryOperator<byte[]>> converters = new HashMap<>();
  private final Map<Integer, String> collations = new HashMap<>();

  public Charsets(Server server) {
    this.server = server;
  }

  public static String ofCollation(String collation) {
    String charset = Splitter.on('_').splitToList(collation).get(0);
    return charset.equals("utf8") ? "utf8mb3" : charset;
  }

  public static boolean isAscii(String text) {
    return CharMatcher.ascii().matchesAllOf(text);
  }

  public String ofCollation(int id) {
    return collations.computeIfAbsent(id, server::charsetOf);
  }

  public UnaryOperator<byte[]> toUtf8(String charset) {
    return converters.computeIfAbsent(
        charset,
        name ->
            name.startsWith("utf8") || name.equals("binary")
                ? UnaryOperator.identity()
                : new Converter(name)::convert);
  }

  private interface Width {
    int at(byte[] text, int index);
  }

  private static Width width(String charset) {
    return switch (charset) {
      case "ucs2" -> (text, i) -> 2;
      case "utf32" -> (text, i) -> 4;
      case "utf16" -> (text, i) -> between(text, i, 0xD8, 0xDB) ? 4 : 2;
      case "utf16le" -> (text, i) -> between(text, i + 1, 0xD8, 0xDB) ? 4 : 2;
      case "big5", "gbk", "gb2312", "euckr" -> (text, i) -> text[i] < 0 ? 2 : 1;
      case "sjis", "cp932" -> (text, i) -> text[i] < 0 && !between(text, i, 0xA0, 0xDF) ? 2 : 1;
      case "ujis", "eucjpms" ->
          (text, i) -> text[i] >= 0 ? 1 : between(text, i, 0x8F, 0x8F) ? 3 : 2;
      case "gb18030" -> (text, i) -> text[i] >= 0 ? 1 : between(text, i + 1, '0', '9') ? 4 : 2;
      default -> (text, i) -> 1;
    };
  }

  private static boolean between(byte[] text, int index, int low, int high) {
    return index < text.length && (text[index] & 0xFF) >= low && (text[index] & 0xFF) <= high;
  }

  private final class Converter {
    private final String charset;
    private final Width width;
    private final byte[][] singles;
    private final Map<ByteBuffer, byte[]> longer = new HashMap<>();

    Converter(String charset) {
      this.charset = charset;
      this.width = width(charset);
      this.singles = new byte[256][];
    }

    byte[] convert(byte[] text) {
      byte[] utf8 = new byte[text.length + 4];
      int size = 0;
      for (int i = 0, length; i < text.length; i += length) {
        length = lengthAt(text, i);
        byte[] character = known(text, i, length);
        if (character == null) {
          learn(text, i);
          character = requireNonNull(known(text, i, length));
        }
        if (size + character.length > utf8.length) {
          utf8 = Arrays.copyOf(utf8, utf8.length + utf8.length / 2 + 4);
        }
        for (byte b : character) {
          utf8[size++] = b;
        }
      }
      return Arrays.copyOf(utf8, size);
    }

    private int lengthAt(byte[] text, int index) {
      return Math.min(width.at(text, index), text.length - index);
    }

    private byte @Nullable [] known(byte[] text, int index, int length) {
      return length == 1
          ? singles[text[index] & 0xFF]
          : longer.get(ByteBuffer.wrap(text, index, length));
    }

    private void learn(byte[] text, int from) {
      Set<ByteBuffer> missing = new LinkedHashSet<>();
      for (int i = from, length; i < text.length && missing.size() < BATCH; i += length) {
        length = lengthAt(text, i);
        if (known(text, i, length) == null) {
          missing.add(ByteBuffer.wrap(text, i, length));
        }
      }
      List<byte[]> characters =
          missing.stream()
              .map(character -> Numbers.bytes(character, character.remaining()))
              .toList();
      List<byte[]> converted = server.convert(charset, characters);
      for (int i = 0; i < characters.size(); i++) {
        byte[] character = characters.get(i);
        if (character.length == 1) {
          singles[character[0] & 0xFF] = converted.get(i);
        } else {
          longer.put(ByteBuffer.wrap(character), converted.get(i));
        }
      }
    }
  }
}
