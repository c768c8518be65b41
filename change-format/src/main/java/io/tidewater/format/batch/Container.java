package io.tidewater.format.batch;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;

/** An Avro object container with one datum. */
final class Container {
  interface Writing {
    void writeTo(Encoder out) throws IOException;
  }

  interface Reading<T> {
    T readFrom(Decoder in) throws IOException;
  }

  private Container() {}

  static byte[] write(
      Schema schema, CodecFactory codec, Map<String, String> metadata, Writing datum) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DatumWriter<Writing> direct =
        new DatumWriter<>() {
          @Override
          public void setSchema(Schema unused) {}

          @Override
          public void write(Writing writing, Encoder out) throws IOException {
            writing.writeTo(out);
          }
        };
    try (DataFileWriter<Writing> writer = new DataFileWriter<>(direct).setCodec(codec)) {
      metadata.forEach(writer::setMeta);
      writer.create(schema, bytes).append(datum);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Reads the header; the datum is read by {@code next()}. */
  static <T> DataFileStream<T> open(byte[] bytes, Reading<T> datum) throws IOException {
    return new DataFileStream<>(
        new ByteArrayInputStream(bytes),
        new DatumReader<>() {
          @Override
          public void setSchema(Schema unused) {}

          @Override
          public T read(T reuse, Decoder in) throws IOException {
            return datum.readFrom(in);
          }
        });
  }
}
