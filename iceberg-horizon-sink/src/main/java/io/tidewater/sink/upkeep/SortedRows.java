package io.tidewater.sink.upkeep;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterators;
import io.tidewater.sink.index.Merge;
import io.tidewater.sink.index.Run;
import io.tidewater.sink.index.RunWriter;
import io.tidewater.sink.index.Shelf;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.SortOrderComparators;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.avro.InternalReader;
import org.apache.iceberg.avro.InternalWriter;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Passes rows on in a table's sort order, each with its number, in bounded heap. Without an order
 * they pass straight through.
 */
final class SortedRows implements AutoCloseable {
  private static final long RUN_BYTES = 32 << 20;
  private static final int FIELD_BYTES = 48;

  /**
   * @param offset where the shelf has it
   */
  private record Entry(StructLike row, long number, long offset) {}

  private final @Nullable Comparator<Entry> order;
  private final ObjLongConsumer<StructLike> out;
  private final Path directory;
  private final Shelf shelf;
  private final Schema schema;
  private final Supplier<InternalWriter<StructLike>> writer;
  private final Supplier<InternalReader<StructLike>> reader;
  private final List<Entry> open = new ArrayList<>();
  // Each has the offsets of its rows, in order.
  private final List<Run> runs = new ArrayList<>();
  private long openBytes;

  SortedRows(Schema schema, SortOrder sortOrder, Path directory, ObjLongConsumer<StructLike> out) {
    this.order =
        sortOrder.isUnsorted()
            ? null
            : Comparator.comparing(Entry::row, SortOrderComparators.forSchema(schema, sortOrder));
    this.out = out;
    this.schema = schema;
    this.directory = directory;
    this.shelf = new Shelf(directory);
    // Under their own ids, Iceberg's reader would compute the columns of row lineage.
    Schema plain = TypeUtil.assignIncreasingFreshIds(schema);
    this.writer =
        Suppliers.memoize(() -> InternalWriter.create(AvroSchemaUtil.convert(plain, "row")));
    this.reader =
        Suppliers.memoize(() -> {
          InternalReader<StructLike> made = InternalReader.create(plain);
          made.setSchema(AvroSchemaUtil.convert(plain, "row"));
          return made;
        });
  }

  void add(StructLike row, long number) {
    if (order == null) {
      out.accept(row, number);
      return;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
      encoder.writeLong(number);
      writer.get().write(row, encoder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    open.add(new Entry(row, number, shelf.add(ByteBuffer.wrap(bytes.toByteArray()))));
    openBytes += 2L * bytes.size() + (long) FIELD_BYTES * schema.columns().size();
    if (openBytes > RUN_BYTES) {
      endRun();
    }
  }

  void finish() {
    if (order != null) {
      endRun();
      Iterators.mergeSorted(runs.stream().map(this::entries).toList(), order)
          .forEachRemaining(entry -> out.accept(entry.row, entry.number));
    }
  }

  private void endRun() {
    open.sort(order);
    try (RunWriter run = new RunWriter(directory)) {
      for (int i = 0; i < open.size(); i++) {
        run.add(i, 0, open.get(i).offset);
      }
      runs.add(run.finish());
    }
    open.clear();
    openBytes = 0;
  }

  private Iterator<Entry> entries(Run run) {
    Merge offsets = new Merge(List.of(run));
    return Stream.generate(() -> offsets.hasEntry() ? offsets.take() : -1)
        .takeWhile(offset -> offset >= 0)
        .map(this::entry)
        .iterator();
  }

  private Entry entry(long offset) {
    BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(shelf.get(offset), null);
    try {
      long number = decoder.readLong();
      return new Entry(reader.get().read(null, decoder), number, offset);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    runs.forEach(Run::close);
    shelf.close();
  }
}
