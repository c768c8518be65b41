package io.tidewater.cli.tail;

import com.google.common.base.CaseFormat;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Ints;
import io.tidewater.cli.print.JsonRows;
import io.tidewater.format.Batch;
import io.tidewater.format.Change;
import io.tidewater.format.Column;
import io.tidewater.format.Envelope;
import io.tidewater.format.SourceStatus;
import io.tidewater.format.TableShape;
import io.tidewater.format.batch.BatchReader;
import io.tidewater.format.batch.Unreadable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the records of one topic into a line for each change. */
final class Lines {
  private final Consumer<Map<String, @Nullable Object>> out;
  private BatchReader reader = new BatchReader();
  private Change.@Nullable Begin transaction;

  Lines(Consumer<Map<String, @Nullable Object>> out) {
    this.out = out;
  }

  void print(long offset, byte[] record) {
    Optional<SourceStatus> status = SourceStatus.fromBytes(record);
    try {
      if (status.isPresent()) {
        out.accept(Map.of("offset", offset, "status", status.get()));
      } else if (record.length > 0) {
        printBatch(offset, record);
      }
    } catch (Unreadable e) {
      // The last piece of a large row is unreadable too, if the tail began after its first.
      reader = new BatchReader();
      out.accept(Map.of("offset", offset, "unreadable", String.valueOf(e.getMessage())));
    }
  }

  private void printBatch(long offset, byte[] record) {
    Envelope envelope = BatchReader.envelope(record);
    reader = envelope.opens() ? new BatchReader() : reader;
    Batch batch = reader.read(record);
    Function<String, Map<String, @Nullable Object>> lines =
        op ->
            new LinkedHashMap<>(
                ImmutableMap.of("offset", offset, "table", envelope.table().toString(), "op", op));
    if (envelope.start() != null) {
      Map<String, @Nullable Object> line = lines.apply("copy-start");
      line.put("reason", envelope.start().reason());
      out.accept(line);
    }
    if (batch == null) {
      return;
    }
    for (Change change : batch.changes()) {
      if (change instanceof Change.Begin begin) {
        transaction = begin;
        continue;
      }
      Map<String, @Nullable Object> line =
          lines.apply(
              CaseFormat.UPPER_CAMEL.to(
                  CaseFormat.LOWER_HYPHEN, change.getClass().getSimpleName()));
      if (change instanceof Change.Logged && transaction != null) {
        line.put("transaction", transaction.origin() + ":" + transaction.number());
        line.put("time", JsonRows.instant(transaction.micros()).toString());
      }
      addRows(line, batch.shape(), change);
      out.accept(line);
    }
  }

  private static void addRows(Map<String, @Nullable Object> line, TableShape shape, Change change) {
    if (change instanceof Change.Copied copied) {
      line.put("after", JsonRows.whole(shape, copied.row()));
    } else if (change instanceof Change.Insert insert) {
      line.put("after", JsonRows.whole(shape, insert.row()));
    } else if (change instanceof Change.Update update) {
      line.put("before", JsonRows.identity(shape, update.before()));
      line.put("after", JsonRows.whole(shape, update.after()));
    } else if (change instanceof Change.Delete delete) {
      line.put("before", JsonRows.identity(shape, delete.before()));
    } else if (change instanceof Change.Cascade cascade) {
      int[] places = Ints.toArray(cascade.places());
      @Nullable Object[] set = cascade.set();
      line.put("where", JsonRows.cells(shape, cascade.match(), places));
      line.put("set", set == null ? null : JsonRows.cells(shape, set, places));
    } else if (change instanceof Change.Alter) {
      line.put("columns", shape.columns().stream().map(Column::name).toList());
    }
  }
}
