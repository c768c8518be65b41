package io.tidewater.format;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What makes a record count once. Records come in units, which apply whole or not at all.
 *
 * @param stream names one unbroken series of source offsets
 * @param after the record that this one needs the sink to have seen
 * @param generation names the copy that this record builds on
 * @param opens starts a unit, and abandons any unit still open
 * @param closes ends a unit
 */
public record Envelope(
    String stream,
    TableName table,
    Mark mark,
    Mark after,
    String generation,
    boolean opens,
    boolean closes,
    @Nullable CopyStart start) {
  /** The generation of the notice that a table was dropped, which builds on none. */
  public static final String NO_GENERATION = "";

  public Envelope {
    // JSON gives null for what a damaged record lacks.
    Stream.of(stream, table.database(), table.table(), mark, after, generation)
        .forEach(Objects::requireNonNull);
  }
}
