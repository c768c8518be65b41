package io.tidewater.sandbox.horizon.rules;

import com.google.common.base.Utf8;
import com.google.common.collect.Maps;
import io.tidewater.sandbox.horizon.calls.Refusal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Compares what a manifest says of a Parquet file with the file's own footer. */
final class FileMetrics {
  private static final MetricsConfig FULL =
      MetricsConfig.from(
          Map.of(TableProperties.DEFAULT_WRITE_METRICS_MODE, "full"),
          new Schema(),
          SortOrder.unsorted());

  private FileMetrics() {}

  static void check(ContentFile<?> file, InputFile stored, List<Schema> schemas) {
    Metrics footer = ParquetUtil.footerMetrics(Footer.of(stored), Stream.empty(), FULL);
    Refusal.unless(
        footer.recordCount() == file.recordCount()
            && agree(file.valueCounts(), footer.valueCounts())
            && agree(file.nullValueCounts(), footer.nullValueCounts()),
        "The counts of %s do not match its data",
        file.location());
    // The newest type of a column is its widest, and reads the bounds of the narrower ones.
    Map<Integer, Type> types = new HashMap<>();
    schemas.forEach(schema ->
        TypeUtil.indexById(schema.asStruct()).forEach((id, field) -> types.put(id, field.type())));
    types.forEach((id, type) ->
        Refusal.unless(
            holds(type, at(file.lowerBounds(), id), at(footer.lowerBounds(), id), 1)
                && holds(type, at(file.upperBounds(), id), at(footer.upperBounds(), id), -1),
            "The bounds of field %s in %s are malformed or leave out values",
            id,
            file.location()));
  }

  private static boolean agree(
      @Nullable Map<Integer, Long> claimed, @Nullable Map<Integer, Long> found) {
    return claimed == null
        || found == null
        || Maps.difference(claimed, found).entriesDiffering().isEmpty();
  }

  private static @Nullable ByteBuffer at(@Nullable Map<Integer, ByteBuffer> bounds, int id) {
    return bounds == null ? null : bounds.get(id);
  }

  /** {@code side} is 1 for a lower bound and -1 for an upper one. */
  private static boolean holds(
      Type type, @Nullable ByteBuffer claimed, @Nullable ByteBuffer found, int side) {
    if (claimed == null || !type.isPrimitiveType()) {
      return true;
    }
    if (!isWellFormed(type, claimed)) {
      return false;
    }
    if (found == null) {
      return true;
    }
    Object bound = Conversions.fromByteBuffer(type, claimed);
    Object extreme = Conversions.fromByteBuffer(type, found);
    if (type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE) {
      // Parquet gives a zero bound the wider sign, which a comparator would tell apart.
      return side * ((Number) bound).doubleValue() <= side * ((Number) extreme).doubleValue();
    }
    return side
            * Integer.signum(Comparators.forType(type.asPrimitiveType()).compare(bound, extreme))
        <= 0;
  }

  private static boolean isWellFormed(Type type, ByteBuffer bound) {
    byte[] bytes = ByteBuffers.toByteArray(bound);
    return switch (type.typeId()) {
      case BOOLEAN -> bytes.length == 1;
      case INTEGER, DATE, FLOAT -> bytes.length == 4;
      case LONG, DOUBLE -> bytes.length == 4 || bytes.length == 8;
      case TIME, TIMESTAMP -> bytes.length == 8;
      case STRING -> Utf8.isWellFormed(bytes);
      // The format asks for the fewest bytes that hold the unscaled value.
      case DECIMAL ->
          bytes.length > 0
              && Arrays.equals(new BigInteger(bytes).toByteArray(), bytes)
              && new BigDecimal(new BigInteger(bytes)).precision()
                  <= ((Types.DecimalType) type).precision();
      default -> true;
    };
  }
}
