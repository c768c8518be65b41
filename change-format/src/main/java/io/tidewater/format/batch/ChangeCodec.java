package io.tidewater.format.batch;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.tidewater.format.Change;
import io.tidewater.format.Json;
import io.tidewater.format.TableShape;
import java.io.IOException;
import java.util.function.Supplier;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** The changes of one table shape in Avro's binary encoding. */
public final class ChangeCodec {
  private final TableShape shape;
  private final RowCodec rows;
  private final Supplier<String> schema;
  private final Supplier<byte[]> shapeJson;

  public ChangeCodec(TableShape shape) {
    this.shape = shape;
    this.rows = new RowCodec(shape.types());
    this.schema = Suppliers.memoize(() -> BatchSchema.of(shape).toString());
    this.shapeJson = Suppliers.memoize(() -> Json.write(shape).getBytes(UTF_8));
  }

  public TableShape shape() {
    return shape;
  }

  byte[] shapeJson() {
    return shapeJson.get();
  }

  String schema() {
    return schema.get();
  }

  void write(Change change, Output out) {
    if (change instanceof Change.Copied copied) {
      out.writeIndex(BatchSchema.COPIED);
      rows.write(copied.row(), out);
      out.writeLong(copied.micros());
    } else if (change instanceof Change.Insert insert) {
      out.writeIndex(BatchSchema.INSERT);
      rows.write(insert.row(), out);
    } else if (change instanceof Change.Update update) {
      out.writeIndex(BatchSchema.UPDATE);
      rows.write(update.before(), out);
      rows.write(update.after(), out);
    } else if (change instanceof Change.Delete delete) {
      out.writeIndex(BatchSchema.DELETE);
      rows.write(delete.before(), out);
    } else if (change instanceof Change.Begin begin) {
      out.writeIndex(BatchSchema.BEGIN);
      out.writeString(begin.origin());
      out.writeLong(begin.number());
      out.writeLong(begin.micros());
    } else if (change instanceof Change.Cascade cascade) {
      out.writeIndex(BatchSchema.CASCADE);
      rows.write(cascade.match(), out);
      @Nullable Object[] set = cascade.set();
      out.writeIndex(set == null ? 0 : 1);
      if (set != null) {
        rows.write(set, out);
      }
    } else if (change instanceof Change.Alter alter) {
      out.writeIndex(BatchSchema.ALTER);
      out.writeString(Json.write(alter.previous()));
      rows.write(alter.fill(), out);
    } else if (change instanceof Change.Truncate) {
      out.writeIndex(BatchSchema.TRUNCATE);
    } else if (change instanceof Change.CopyEnd) {
      out.writeIndex(BatchSchema.COPY_END);
    } else {
      checkArgument(change instanceof Change.Dropped, "Cannot encode %s", change.getClass());
      out.writeIndex(BatchSchema.DROPPED);
    }
  }

  Change read(Input in) throws IOException {
    Decoder values = in.values();
    int branch = values.readIndex();
    return switch (branch) {
      case BatchSchema.BEGIN -> new Change.Begin(in.text(), values.readLong(), values.readLong());
      case BatchSchema.INSERT -> new Change.Insert(rows.read(in));
      case BatchSchema.UPDATE -> new Change.Update(rows.read(in), rows.read(in));
      case BatchSchema.DELETE -> new Change.Delete(rows.read(in));
      case BatchSchema.CASCADE ->
          new Change.Cascade(rows.read(in), values.readIndex() == 0 ? null : rows.read(in));
      case BatchSchema.TRUNCATE -> new Change.Truncate();
      case BatchSchema.ALTER ->
          new Change.Alter(requireNonNull(Json.read(in.text(), TableShape.class)), rows.read(in));
      case BatchSchema.COPIED -> new Change.Copied(rows.read(in), values.readLong());
      case BatchSchema.COPY_END -> new Change.CopyEnd();
      case BatchSchema.DROPPED -> new Change.Dropped();
      default -> throw Unreadable.damaged();
    };
  }
}
