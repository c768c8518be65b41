package io.tidewater.sink.files;

import io.tidewater.format.Invalid;
import io.tidewater.sink.layout.Added;
import io.tidewater.sink.layout.JsonVariants;
import io.tidewater.sink.layout.Layout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.parquet.ParquetValueReader;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.variants.Variant;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Reads chosen cells of a data file's rows, by field id, as the source sent them. */
public final class RowReader {
  public interface Visitor {
    void visit(int position, StoredRow row);
  }

  private final Layout layout;
  private final int[] cells;
  private final boolean whole;
  private final boolean hasState;
  private final Schema projection;
  // By place in the projection. Decoding these and encoding them again slowed verify and the index.
  private final BitSet texts = new BitSet();

  private RowReader(Layout layout, int[] cells, boolean whole) {
    this.layout = layout;
    this.cells = cells;
    this.whole = whole;
    List<NestedField> fields = new ArrayList<>();
    for (int cell : cells) {
      texts.set(fields.size(), layout.field(cell).type().equals(Types.StringType.get()));
      fields.add(layout.field(cell));
    }
    fields.add(layout.field(Added.INVALID_VALUES));
    if (whole) {
      fields.add(layout.field(Added.OP));
      fields.add(layout.field(Added.SOURCE_TS));
    }
    Optional<Added> state = layout.form().mode().state();
    state.ifPresent(added -> fields.add(layout.field(added)));
    this.hasState = state.isPresent();
    this.projection = new Schema(fields);
  }

  /** Reads the cells at these places, and any that are invalid. */
  public static RowReader ofCells(Layout layout, int[] cells) {
    return new RowReader(layout, cells, false);
  }

  public static RowReader ofWholeRows(Layout layout) {
    return new RowReader(layout, IntStream.range(0, layout.width()).toArray(), true);
  }

  /** Reads the rows at these positions. */
  public void pick(FileIO io, TableFile file, RoaringBitmap wanted, Visitor visitor) {
    if (wanted.getLongCardinality() > file.data().recordCount() / 2) {
      read(io, file, wanted::contains, visitor);
    } else if (!wanted.isEmpty()) {
      try {
        SparseRows.read(
            io.newInputFile(file.data()),
            projection,
            this::withTextAsBytes,
            wanted,
            (record, position) -> visitor.visit(position, row(record)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public void read(FileIO io, TableFile file, IntPredicate wanted, Visitor visitor) {
    try (CloseableIterable<StructLike> records =
        Parquet.read(io.newInputFile(file.data()))
            .project(projection)
            .createReaderFunc(type -> withTextAsBytes(projection, type))
            .build()) {
      int position = 0;
      for (StructLike record : records) {
        if (wanted.test(position)) {
          visitor.visit(position, row(record));
        }
        position++;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private ParquetValueReader<StructLike> withTextAsBytes(Schema part, MessageType file) {
    Set<Integer> ids =
        texts.stream()
            .mapToObj(place -> projection.columns().get(place).fieldId())
            .collect(Collectors.toSet());
    return InternalReader.create(
        new Schema(
            part.columns().stream()
                .map(field ->
                    ids.contains(field.fieldId())
                        ? NestedField.from(field).ofType(Types.BinaryType.get()).build()
                        : field)
                .toList()),
        new MessageType(
            file.getName(),
            file.getFields().stream()
                .<Type>map(field ->
                    field.getId() != null && ids.contains(field.getId().intValue())
                        ? field.asPrimitiveType().withLogicalTypeAnnotation(null)
                        : field)
                .toList()));
  }

  private StoredRow row(StructLike record) {
    @Nullable Object[] row = new Object[layout.width()];
    for (int i = 0; i < cells.length; i++) {
      Object cell = record.get(i, Object.class);
      row[cells[i]] =
          texts.get(i) && cell instanceof ByteBuffer bytes
              ? new Utf8(ByteBuffers.toByteArray(bytes))
              : cell instanceof Variant variant ? JsonVariants.print(variant) : cell;
    }
    Map<?, ?> invalid = record.get(cells.length, Map.class);
    for (int i = 0; invalid != null && i < row.length; i++) {
      if (row[i] == null && invalid.get(layout.field(i).name()) instanceof String text) {
        row[i] = new Invalid(text);
      }
    }
    Object stored = hasState ? record.get(record.size() - 1, Object.class) : null;
    long state = stored instanceof Long number ? number : Boolean.TRUE.equals(stored) ? 1 : 0;
    return whole
        ? new StoredRow(
            row,
            StoredRow.op(record.get(cells.length + 1, String.class)),
            record.get(cells.length + 2, Long.class),
            state)
        : new StoredRow(row, StoredRow.COPIED, 0, state);
  }
}
