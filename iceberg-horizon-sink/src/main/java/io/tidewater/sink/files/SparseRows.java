package io.tidewater.sink.files;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.parquet.ColumnIterator;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetValueReader;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reads a few rows of a Parquet file. It fetches only their row groups, and passes over the other
 * rows' values without making objects of them, which was a quarter of all CPU in a soft-delete
 * table.
 */
final class SparseRows {
  /** One field of the projection. */
  private static final class Part {
    private final ParquetValueReader<StructLike> reader;
    private final @Nullable PrimitiveType flat;

    Part(ParquetValueReader<StructLike> reader, @Nullable Type stored) {
      this.reader = reader;
      this.flat =
          stored != null && stored.isPrimitive() && !stored.isRepetition(Type.Repetition.REPEATED)
              ? stored.asPrimitiveType()
              : null;
    }

    void skip(int rows) {
      List<?> columns = reader.columns();
      if (flat == null || !(columns.get(0) instanceof ColumnIterator<?> values)) {
        for (int i = 0; i < rows; i++) {
          reader.read(null);
        }
        return;
      }
      int present = flat.isRepetition(Type.Repetition.OPTIONAL) ? 1 : 0;
      for (int i = 0; i < rows; i++) {
        if (values.currentDefinitionLevel() < present) {
          values.nextNull();
        } else {
          values.next();
        }
      }
    }
  }

  private SparseRows() {}

  /** The visitor's record is used again for the next row. */
  static void read(
      InputFile file,
      Schema projection,
      BiFunction<Schema, MessageType, ParquetValueReader<StructLike>> readers,
      RoaringBitmap wanted,
      ObjIntConsumer<StructLike> visitor)
      throws IOException {
    try (ParquetFileReader parquet =
        ParquetFileReader.open(
            new Source(file),
            ParquetReadOptions.builder(new PlainParquetConfiguration()).build())) {
      MessageType found = parquet.getFileMetaData().getSchema();
      MessageType type =
          ParquetSchemaUtil.hasIds(found) ? found : ParquetSchemaUtil.addFallbackIds(found);
      parquet.setRequestedSchema(ParquetSchemaUtil.pruneColumns(type, projection));
      Map<Integer, Type> stored =
          Maps.uniqueIndex(
              Iterables.filter(type.getFields(), field -> field.getId() != null),
              field -> field.getId().intValue());
      Part[] parts =
          projection.columns().stream()
              .map(field ->
                  new Part(
                      readers.apply(
                          new Schema(field),
                          new MessageType(
                              type.getName(),
                              Stream.ofNullable(stored.get(field.fieldId())).toList())),
                      stored.get(field.fieldId())))
              .toArray(Part[]::new);
      StructLike record = GenericRecord.create(projection);
      PeekableIntIterator positions = wanted.getIntIterator();
      int end = 0;
      for (BlockMetaData group : parquet.getRowGroups()) {
        int next = end;
        end += (int) group.getRowCount();
        if (!positions.hasNext() || positions.peekNext() >= end) {
          parquet.skipNextRowGroup();
          continue;
        }
        PageReadStore pages = parquet.readNextRowGroup();
        Arrays.stream(parts).forEach(part -> part.reader.setPageSource(pages));
        while (positions.hasNext() && positions.peekNext() < end) {
          int position = positions.next();
          for (int i = 0; i < parts.length; i++) {
            parts[i].skip(position - next);
            record.set(i, parts[i].reader.read(null).get(0, Object.class));
          }
          visitor.accept(record, position);
          next = position + 1;
        }
      }
    }
  }

  private record Source(InputFile file) implements org.apache.parquet.io.InputFile {
    @Override
    public long getLength() {
      return file.getLength();
    }

    @Override
    public DelegatingSeekableInputStream newStream() {
      SeekableInputStream in = file.newStream();
      return new DelegatingSeekableInputStream(in) {
        @Override
        public long getPos() throws IOException {
          return in.getPos();
        }

        @Override
        public void seek(long position) throws IOException {
          in.seek(position);
        }
      };
    }
  }
}
