package io.tidewater.sink.files;

import io.tidewater.sink.layout.Layout;
import io.tidewater.sink.layout.WriteMode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * A row's cells with what the added columns say of it.
 *
 * @param state by the write mode: 1 if the row is deleted, the time at which its version ended, or
 *     its place in the log. Otherwise 0
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record StoredRow(@Nullable Object[] cells, Utf8 op, long sourceMicros, long state) {
  public static final Utf8 COPIED = new Utf8("r");
  public static final Utf8 INSERTED = new Utf8("c");
  public static final Utf8 UPDATED = new Utf8("u");
  public static final Utf8 DELETED = new Utf8("d");

  public StoredRow(@Nullable Object[] cells, Utf8 op, long sourceMicros) {
    this(cells, op, sourceMicros, 0);
  }

  public static Utf8 op(int letter) {
    return switch (letter) {
      case 'r' -> COPIED;
      case 'c' -> INSERTED;
      case 'd' -> DELETED;
      default -> UPDATED;
    };
  }

  static Utf8 op(@Nullable String text) {
    return text == null || text.isEmpty() ? UPDATED : op(text.charAt(0));
  }

  public static long nowMicros() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }

  public int letter() {
    return op.getBytes()[0];
  }

  public boolean isDelete() {
    return letter() == 'd';
  }

  public StoredRow withCells(@Nullable Object[] others) {
    return new StoredRow(others, op, sourceMicros, state);
  }

  /** Whether a later change can have to find this row by its key. */
  public boolean isIndexed(Layout layout) {
    WriteMode mode = layout.form().mode();
    return state == 0
        || mode == WriteMode.APPEND
        || (mode == WriteMode.SOFT_DELETE && layout.shape().keyed());
  }
}
