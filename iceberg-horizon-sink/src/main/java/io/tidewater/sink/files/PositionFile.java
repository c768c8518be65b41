package io.tidewater.sink.files;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/**
 * Writes the position deletes of one data file a page at a time, in the encodings that Iceberg's
 * writer gives them. That one hashes and compares the path for each position, which was a quarter
 * of all CPU under random updates.
 */
final class PositionFile {
  private static final MessageType TYPE =
      ParquetSchemaUtil.convert(DeleteSchemaUtil.pathPosSchema(), "table");
  private static final ColumnDescriptor PATH = TYPE.getColumns().get(0);
  private static final ColumnDescriptor POSITION = TYPE.getColumns().get(1);
  private static final int PAGE_ROWS = 20_000;
  private static final int GROUP_ROWS = 200 * PAGE_ROWS;
  private static final int INDEXED_PATH_BYTES = 64;

  private PositionFile() {}

  /** Closes the stream, and returns the file's footer. */
  static ParquetMetadata write(PositionOutputStream out, String dataFile, RoaringBitmap positions)
      throws IOException {
    // Readers find the data file by the bounds of the path, so those are not cut short.
    ParquetFileWriter file =
        new ParquetFileWriter(
            new Target(out),
            TYPE,
            ParquetFileWriter.Mode.CREATE,
            NewFiles.ROW_GROUP_BYTES,
            0,
            INDEXED_PATH_BYTES,
            Integer.MAX_VALUE,
            true);
    Binary path = Binary.fromString(dataFile);
    IntIterator next = positions.getIntIterator();
    file.start();
    for (int left = positions.getCardinality(); left > 0; left -= GROUP_ROWS) {
      int rows = Math.min(left, GROUP_ROWS);
      try (var pages =
          new ColumnChunkPageWriteStore(
              new Zstandard(), TYPE, HeapByteBufferAllocator.getInstance(), INDEXED_PATH_BYTES)) {
        writePaths(pages.getPageWriter(PATH), path, rows);
        for (int done = 0; done < rows; done += PAGE_ROWS) {
          writePositions(pages.getPageWriter(POSITION), next, Math.min(PAGE_ROWS, rows - done));
        }
        file.startBlock(rows);
        pages.flushToFileWriter(file);
        file.endBlock();
      }
    }
    file.end(Map.of());
    return file.getFooter();
  }

  /** A dictionary of one entry, and pages that are each one run of it, in zero bits. */
  @SuppressWarnings("deprecation") // The dictionary encoding of Parquet's first page version.
  private static void writePaths(PageWriter pages, Binary path, int rows) throws IOException {
    pages.writeDictionaryPage(
        new DictionaryPage(
            BytesInput.concat(BytesInput.fromInt(path.length()), BytesInput.from(path.getBytes())),
            1,
            Encoding.PLAIN_DICTIONARY));
    for (int done = 0; done < rows; done += PAGE_ROWS) {
      int count = Math.min(PAGE_ROWS, rows - done);
      Statistics<?> statistics = Statistics.createStats(PATH.getPrimitiveType());
      statistics.updateStats(path);
      writePage(
          pages,
          BytesInput.concat(
              BytesInput.from(new byte[1]), BytesInput.fromUnsignedVarInt(count << 1)),
          count,
          statistics,
          Encoding.PLAIN_DICTIONARY);
    }
  }

  private static void writePositions(PageWriter pages, IntIterator next, int count)
      throws IOException {
    ByteBuffer values = ByteBuffer.allocate(count * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    while (values.hasRemaining()) {
      values.putLong(next.next());
    }
    Statistics<?> statistics = Statistics.createStats(POSITION.getPrimitiveType());
    statistics.updateStats(values.getLong(0));
    statistics.updateStats(values.getLong((count - 1) * Long.BYTES));
    writePage(pages, BytesInput.from(values.array()), count, statistics, Encoding.PLAIN);
  }

  @SuppressWarnings("deprecation") // What Parquet calls the levels that a required column lacks.
  private static void writePage(
      PageWriter pages, BytesInput values, int count, Statistics<?> statistics, Encoding encoding)
      throws IOException {
    pages.writePage(
        values, count, count, statistics, Encoding.BIT_PACKED, Encoding.BIT_PACKED, encoding);
  }

  private static final class Zstandard implements BytesInputCompressor {
    @Override
    @SuppressWarnings("deprecation") // The library takes an array.
    public BytesInput compress(BytesInput page) throws IOException {
      return BytesInput.from(Zstd.compress(page.toByteArray(), 1));
    }

    @Override
    public CompressionCodecName getCodecName() {
      return CompressionCodecName.ZSTD;
    }

    @Override
    public void release() {}
  }

  private record Target(PositionOutputStream out) implements org.apache.parquet.io.OutputFile {
    @Override
    public DelegatingPositionOutputStream create(long blockSize) {
      return new DelegatingPositionOutputStream(out) {
        @Override
        public long getPos() throws IOException {
          return out.getPos();
        }
      };
    }

    @Override
    public DelegatingPositionOutputStream createOrOverwrite(long blockSize) {
      return create(blockSize);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
