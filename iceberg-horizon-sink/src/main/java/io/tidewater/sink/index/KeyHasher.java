package io.tidewater.sink.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;
import com.google.common.primitives.Booleans;
import io.tidewater.format.Invalid;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import io.tidewater.sink.layout.JsonVariants;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.List;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Maps a row's identity to 128 bits. An integer key is its own hash. Widening a column leaves the
 * hash as it was.
 */
public final class KeyHasher {
  // Hashes never leave this process, and a secret seed keeps anyone from crafting a collision.
  private static final Hasher128 HASHER = Hashing.xxh3_128(new SecureRandom().nextLong());

  private final int[] identity;
  private final boolean[] variants;
  private final boolean integer;
  private final HashStream128 stream;
  private long high;
  private long low;

  public KeyHasher(TableShape shape) {
    this(shape, false);
  }

  /** One whose hashes are stored, and so must be the same in every process and release. */
  public static KeyHasher lasting(TableShape shape) {
    return new KeyHasher(shape, true);
  }

  private KeyHasher(TableShape shape, boolean lasting) {
    this.identity = shape.identity();
    this.stream = (lasting ? Hashing.xxh3_128() : HASHER).hashStream();
    this.variants =
        Booleans.toArray(
            shape.types().stream().map(type -> type.kind() == ValueType.Kind.VARIANT).toList());
    this.integer =
        !lasting
            && shape.key().size() == 1
            && shape.columns().get(identity[0]).type().widensTo(ValueType.of(ValueType.Kind.LONG));
  }

  /** What the index may take for each key. */
  public int indexBytes() {
    return integer ? 12 : 24;
  }

  /** Sets {@link #high} and {@link #low}. */
  public void hash(@Nullable Object[] row) {
    if (integer && row[identity[0]] instanceof Number number) {
      high = number.longValue();
      low = 0;
      return;
    }
    stream.reset();
    for (int index : identity) {
      Object cell = row[index];
      put(variants[index] && cell instanceof Utf8 json ? JsonVariants.asStored(json) : cell);
    }
    HashValue128 hash = stream.get();
    high = hash.getMostSignificantBits();
    low = hash.getLeastSignificantBits();
  }

  public long high() {
    return high;
  }

  public long low() {
    return low;
  }

  private void put(@Nullable Object cell) {
    stream.putByte((byte) (cell == null ? 0 : cell instanceof Invalid ? 1 : 2));
    if (cell instanceof Utf8 text) {
      stream.putInt(text.getByteLength()).putBytes(text.getBytes(), 0, text.getByteLength());
    } else if (cell instanceof Integer || cell instanceof Long) {
      stream.putLong(((Number) cell).longValue());
    } else if (cell instanceof Float || cell instanceof Double) {
      stream.putDouble(((Number) cell).doubleValue());
    } else if (cell instanceof BigDecimal decimal) {
      putBytes(decimal.unscaledValue().toByteArray());
    } else if (cell instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.get(buffer.position(), bytes);
      putBytes(bytes);
    } else if (cell instanceof Boolean flag) {
      stream.putBoolean(flag);
    } else if (cell instanceof Invalid invalid) {
      putBytes(invalid.text().getBytes(UTF_8));
    } else if (cell != null) {
      List<?> items = (List<?>) cell;
      stream.putInt(items.size());
      items.forEach(this::put);
    }
  }

  private void putBytes(byte[] bytes) {
    stream.putInt(bytes.length).putBytes(bytes);
  }
}
