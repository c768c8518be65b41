package io.tidewater.format.batch;

import io.tidewater.format.ValueType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Single rows as bytes, for scratch files. Each has a few numbers before its cells. For one thread.
 */
public final class RowBytes {
  private final RowCodec codec;
  private final int width;
  private final Output out = new Output();

  public RowBytes(List<ValueType> types) {
    this.codec = new RowCodec(types);
    this.width = types.size();
  }

  /** Cells that the row lacks at its end are null. The next call overwrites the result. */
  public ByteBuffer write(@Nullable Object[] row, long... numbers) {
    out.clear();
    for (long number : numbers) {
      out.writeLong(number);
    }
    codec.write(row.length == width ? row : Arrays.copyOf(row, width), out);
    return ByteBuffer.wrap(out.array(), 0, out.size());
  }

  /** Fills the numbers, and returns the cells. */
  public @Nullable Object[] read(byte[] bytes, long... numbers) {
    try {
      Input in = new Input(bytes, 0, bytes.length);
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = in.values().readLong();
      }
      return codec.read(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
