package io.tidewater.source.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import io.tidewater.format.Change;
import io.tidewater.format.Column;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableShape;
import io.tidewater.source.schema.ColumnDef;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.schema.TableDef;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** From a MySQL table and its rows to the shape and the rows that are sent. Immutable. */
public final class RowMapping {
  private static final long MAX_ROW_BYTES = 64 << 20;

  private final TableDef table;
  private final ZoneId zone;
  private final Treatment[] treatments;
  private final int[] sources;
  private final boolean unchanged;
  private final TableShape shape;
  private final String fingerprint;
  private final BitSet sent = new BitSet();
  private final BitSet identity = new BitSet();

  public RowMapping(TableDef table, TypeOptions options) {
    this.table = table;
    this.zone = options.zone();
    this.treatments =
        table.columns().stream()
            .map(column -> Treatment.of(table.name(), column, options))
            .toArray(Treatment[]::new);
    this.sources =
        IntStream.range(0, treatments.length)
            .filter(i -> treatments[i] != Treatment.EXCLUDED)
            .toArray();
    this.unchanged =
        Arrays.stream(treatments).allMatch(treatment -> treatment == Treatment.DEFAULT);
    String zoned = Arrays.asList(treatments).contains(Treatment.ZONED) ? zone.getId() : "";
    this.fingerprint =
        unchanged
            ? ""
            : Hashing.sha256()
                .hashString(Arrays.toString(treatments) + zoned, UTF_8)
                .toString()
                .substring(0, 16);
    List<Column> columns = new ArrayList<>();
    for (int source : sources) {
      ColumnDef column = table.columns().get(source);
      columns.add(
          new Column(
              column.id(),
              column.name(),
              treatments[source].type(column.type()),
              column.comment()));
      sent.set(source);
    }
    for (String column : table.key().columns()) {
      if (!sent.get(table.indexOf(column))) {
        throw new ReplicationException(
            table.name(),
            "its key column " + column + " is excluded",
            "Change column.include.list or column.exclude.list to keep it");
      }
      identity.set(table.indexOf(column));
    }
    if (columns.isEmpty()) {
      throw new ReplicationException(
          table.name(), "all its columns are excluded", "Leave it out of table.include.list");
    }
    if (!table.keyed()) {
      identity.or(sent);
    }
    this.shape =
        new TableShape(
            columns,
            table.keyColumns().stream().map(ColumnDef::id).toList(),
            table.options().comment());
  }

  public TableDef table() {
    return table;
  }

  public TableShape shape() {
    return shape;
  }

  /** The places in MySQL's rows of the columns that are sent. Not to be changed. */
  public BitSet sent() {
    return sent;
  }

  /** The places in MySQL's rows of the columns that tell rows apart. Not to be changed. */
  public BitSet identity() {
    return identity;
  }

  public Treatment treatment(int index) {
    return treatments[index];
  }

  /** Whether an invalid date can pass for ordinary text. */
  public boolean hasDatesAsText() {
    return IntStream.range(0, treatments.length)
        .anyMatch(i ->
            treatments[i] == Treatment.TEXT
                && table.columns().get(i).type().kind().name().startsWith("DATE"));
  }

  /** Differs between two mappings of one table if their rows can. */
  public String fingerprint() {
    return fingerprint;
  }

  /** Whether rows written under an earlier mapping, with columns added or dropped, still hold. */
  public boolean continues(RowMapping earlier) {
    for (int source : sources) {
      ColumnDef column = table.columns().get(source);
      int old = Iterables.indexOf(earlier.table.columns(), other -> other.id() == column.id());
      if (old < 0) {
        continue;
      }
      Treatment treatment = treatments[source];
      ColumnType oldType = earlier.table.columns().get(old).type();
      boolean reprinted =
          treatment == Treatment.TEXT
              && oldType.kind() == ColumnType.Kind.FLOAT
              && column.type().kind() != oldType.kind();
      if (earlier.treatments[old] != treatment
          || reprinted
          || !treatment.type(oldType).widensTo(treatment.type(column.type()))) {
        return false;
      }
    }
    return true;
  }

  /** Takes a row with a place for each of MySQL's columns, and may return that same array. */
  public @Nullable Object[] map(@Nullable Object[] row) {
    @Nullable Object[] mapped = row;
    if (!unchanged) {
      mapped = new Object[sources.length];
      for (int i = 0; i < sources.length; i++) {
        Object cell = row[sources[i]];
        mapped[i] =
            cell == null
                ? null
                : treatments[sources[i]].apply(
                    table.name(), table.columns().get(sources[i]), zone, cell);
      }
    }
    if (Change.payloadBytes(mapped) > MAX_ROW_BYTES) {
      throw tooLarge(mapped);
    }
    return mapped;
  }

  private ReplicationException tooLarge(@Nullable Object[] row) {
    int largest =
        IntStream.range(0, row.length)
            .boxed()
            .max(Comparator.comparingLong(i -> Change.cellBytes(row[i])))
            .orElseThrow();
    return new ReplicationException(
        table.name(),
        "a row is larger than 64 MB, with "
            + Change.cellBytes(row[largest])
            + " bytes in its column "
            + shape.columns().get(largest).name(),
        "Add the column to column.exclude.list, or shrink the value and name the table in"
            + " recopy.tables");
  }
}
