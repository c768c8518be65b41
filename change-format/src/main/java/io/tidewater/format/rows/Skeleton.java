package io.tidewater.format.rows;

import static java.util.Objects.requireNonNull;

import io.tidewater.format.Batch;
import io.tidewater.format.Change;
import io.tidewater.format.Envelope;
import io.tidewater.format.Invalid;
import io.tidewater.format.TableShape;
import io.tidewater.format.batch.BatchReader;
import io.tidewater.format.batch.BatchWriter;
import io.tidewater.format.batch.ChangeBuffer;
import io.tidewater.format.batch.ChangeCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A batch without the cells that its rows' envelopes carry. It keeps the keys, and the cells that
 * no converter passes on exactly. The batch's last record has it in a header.
 *
 * @param record in the batch format, or a status
 * @param checksum of the changes with all their cells
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Skeleton(byte[] record, long checksum) {
  public static final String HEADER = "tidewater.batch";

  public static Skeleton of(Envelope envelope, Batch batch) {
    ChangeCodec codec = new ChangeCodec(batch.shape());
    List<Change> bare =
        mapRows(
            batch.changes(),
            row -> {
              @Nullable Object[] kept = batch.shape().identityOf(row);
              for (int i = 0; i < row.length; i++) {
                kept[i] = isFragile(row[i]) ? row[i] : kept[i];
              }
              return kept;
            });
    return new Skeleton(
        BatchWriter.whole(ChangeBuffer.of(codec, bare), batch.position(), envelope),
        ChangeBuffer.of(codec, batch.changes()).checksum());
  }

  /**
   * The whole batch's record, or empty if the rows are not those that were sent.
   *
   * @param rows gives the cells of each envelope's {@code before} and {@code after}, in turn
   */
  public Optional<byte[]> fill(Function<TableShape, @Nullable Object[]> rows) {
    Batch bare = requireNonNull(new BatchReader().read(record));
    ChangeBuffer whole =
        ChangeBuffer.of(
            new ChangeCodec(bare.shape()),
            mapRows(
                bare.changes(),
                kept -> {
                  @Nullable Object[] row = rows.apply(bare.shape());
                  Arrays.setAll(row, i -> kept[i] == null ? row[i] : kept[i]);
                  return row;
                }));
    return whole.checksum() == checksum
        ? Optional.of(BatchWriter.whole(whole, bare.position(), BatchReader.envelope(record)))
        : Optional.empty();
  }

  /** It starts with a letter, so that Connect's header converter takes it for text. */
  public String toText() {
    return "c" + checksum + "." + Base64.getUrlEncoder().withoutPadding().encodeToString(record);
  }

  /** Other text gives a record that cannot be read. */
  public static Skeleton fromText(String text) {
    try {
      int dot = text.indexOf('.');
      return new Skeleton(
          Base64.getUrlDecoder().decode(text.substring(dot + 1)),
          Long.parseLong(text.substring(1, dot)));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      return new Skeleton(new byte[0], 0);
    }
  }

  /** JSON has no negative zero, once a converter has read it as a decimal. */
  private static boolean isFragile(@Nullable Object cell) {
    return cell instanceof Invalid
        || Double.valueOf(-0.0).equals(cell)
        || Float.valueOf(-0.0f).equals(cell)
        || (cell instanceof List<?> items && items.stream().anyMatch(Skeleton::isFragile));
  }

  private static List<Change> mapRows(List<Change> changes, UnaryOperator<@Nullable Object[]> map) {
    List<Change> mapped = new ArrayList<>(changes.size());
    for (Change change : changes) {
      if (change instanceof Change.Copied copied) {
        mapped.add(new Change.Copied(map.apply(copied.row()), copied.micros()));
      } else if (change instanceof Change.Insert insert) {
        mapped.add(new Change.Insert(map.apply(insert.row())));
      } else if (change instanceof Change.Update update) {
        mapped.add(new Change.Update(map.apply(update.before()), map.apply(update.after())));
      } else if (change instanceof Change.Delete delete) {
        mapped.add(new Change.Delete(map.apply(delete.before())));
      } else {
        mapped.add(change);
      }
    }
    return mapped;
  }
}
