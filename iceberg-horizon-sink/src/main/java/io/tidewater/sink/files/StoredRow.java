package io.tidewater.sink.files;

import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** A row's cells with what the added columns say of it. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record StoredRow(@Nullable Object[] cells, CharSequence op, long sourceMicros) {
  public static final Utf8 COPIED = new Utf8("r");
  public static final Utf8 INSERTED = new Utf8("c");
  public static final Utf8 UPDATED = new Utf8("u");
}
