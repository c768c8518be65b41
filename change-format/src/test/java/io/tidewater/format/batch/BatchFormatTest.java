package io.tidewater.format.batch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import io.tidewater.format.Batch;
import io.tidewater.format.Change;
import io.tidewater.format.Column;
import io.tidewater.format.CopyStart;
import io.tidewater.format.Envelope;
import io.tidewater.format.Invalid;
import io.tidewater.format.Mark;
import io.tidewater.format.Position;
import io.tidewater.format.TableName;
import io.tidewater.format.TableShape;
import io.tidewater.format.ValueType;
import io.tidewater.format.ValueType.Kind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.junit.jupiter.api.Test;

class BatchFormatTest {
  private static final TableShape SHAPE =
      new TableShape(
          EnumSet.range(Kind.BOOLEAN, Kind.FLOAT_LIST).stream()
              .map(kind ->
                  new Column(
                      List.of(Kind.values()).indexOf(kind) + 1,
                      kind == Kind.INT ? "id" : "a " + kind,
                      kind == Kind.DECIMAL ? ValueType.decimal(38, 2) : ValueType.of(kind),
                      ""))
              .toList(),
          List.of(2),
          "Every kind");
  private static final Object[] ROW = {
    true,
    -1,
    Long.MIN_VALUE,
    0.1f,
    -0.0,
    new BigDecimal("-999999999999999999999999999999999999.99"),
    new Invalid("0000-00-00"),
    1L,
    null,
    -2L,
    new Utf8("東京"),
    ByteBuffer.wrap(new byte[] {0, -1}),
    List.of(1.5f, 2f)
  };
  private static final Position POSITION = Position.of(Map.of("server", List.of(1L, 9L)));
  private static final Envelope ENVELOPE =
      new Envelope(
          "stream",
          new TableName("a.b", "c"),
          new Mark(5, 1),
          new Mark(4, 8),
          "generation",
          true,
          true,
          new CopyStart(true, false, "why"));
  private static final List<Change> CHANGES =
      List.of(
          new Change.Begin("server", 9, 123),
          new Change.Insert(ROW),
          new Change.Update(new Object[ROW.length], ROW),
          new Change.Delete(ROW),
          new Change.Cascade(ROW, null),
          new Change.Cascade(ROW, ROW),
          new Change.Truncate(),
          new Change.Alter(TableShape.EMPTY, ROW),
          new Change.Copied(ROW, 7),
          new Change.CopyEnd(),
          new Change.Dropped());

  @Test
  void everyKindOfChangeAndCellComesBack() {
    assertIsTheExample(write(CHANGES).get(0));
  }

  @Test
  void aRecordOfVersionOneCanBeRead() throws IOException {
    assertIsTheExample(Resources.toByteArray(Resources.getResource("batch-version-1.avro")));
  }

  @Test
  void avroAloneCanReadARecord() throws IOException {
    try (var container =
        new DataFileStream<GenericRecord>(
            new ByteArrayInputStream(write(CHANGES).get(0)), new GenericDatumReader<>())) {
      List<GenericRecord> changes =
          ((List<?>) container.next().get("changes"))
              .stream().map(GenericRecord.class::cast).toList();

      assertThat(changes)
          .extracting(change -> change.getSchema().getName())
          .isEqualTo(CHANGES.stream().map(change -> change.getClass().getSimpleName()).toList());
      GenericRecord row = (GenericRecord) changes.get(1).get("row");
      assertThat(row.get("id")).isEqualTo(-1);
      assertThat(row.get("_11")).hasToString("東京");
    }
  }

  @Test
  void aLargeRowTravelsInPiecesUnderKafkasLimit() {
    byte[] noise = new byte[3_000_000];
    new Random(1).nextBytes(noise);
    Object[] row = ROW.clone();
    row[SHAPE.indexOf(12)] = ByteBuffer.wrap(noise);

    List<byte[]> records = write(List.of(new Change.Insert(row)));

    assertThat(records)
        .hasSize(4)
        .allMatch(record -> record.length <= BatchWriter.MAX_RECORD_BYTES);
    BatchReader reader = new BatchReader();
    assertThat(records.subList(0, 3)).allMatch(record -> reader.read(record) == null);
    assertThat(((Change.Insert) reader.read(records.get(3)).changes().get(0)).row()).isEqualTo(row);
  }

  @Test
  void otherBytesAreRefused() {
    assertThatThrownBy(() -> BatchReader.envelope("{\"id\":1}".getBytes(UTF_8)))
        .hasMessage("it is not a Tidewater batch");
  }

  @Test
  void aNewerVersionIsRefused() {
    String record =
        new String(write(CHANGES).get(0), ISO_8859_1)
            .replace("tidewater.version\u00021", "tidewater.version\u00022");

    assertThatThrownBy(() -> BatchReader.envelope(record.getBytes(ISO_8859_1)))
        .hasMessageContaining("damaged");
    String unsealed = record.replace("tidewater:32", "another seal");
    assertThatThrownBy(() -> BatchReader.envelope(unsealed.getBytes(ISO_8859_1)))
        .hasMessageContaining("version 2 needs a newer sink");
  }

  static byte[] example() {
    return write(CHANGES).get(0);
  }

  private static void assertIsTheExample(byte[] record) {
    Batch batch = new BatchReader().read(record);

    assertThat(BatchReader.envelope(record)).isEqualTo(ENVELOPE);
    assertThat(batch.shape()).isEqualTo(SHAPE);
    assertThat(batch.position()).isEqualTo(POSITION);
    assertThat(batch.changes())
        .usingRecursiveComparison()
        .withEqualsForType(Utf8::equals, Utf8.class)
        .withEqualsForType(ByteBuffer::equals, ByteBuffer.class)
        .isEqualTo(CHANGES);
    assertThat(Lists.transform(batch.changes(), Object::getClass))
        .isEqualTo(Lists.transform(CHANGES, Object::getClass));
  }

  private static List<byte[]> write(List<Change> changes) {
    ChangeBuffer buffer = new ChangeBuffer(new ChangeCodec(SHAPE));
    changes.forEach(buffer::add);
    return BatchWriter.write(buffer, POSITION, (index, last) -> ENVELOPE);
  }
}
