package io.tidewater.sink.layout;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Longs;
import io.tidewater.format.Invalid;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Set;
import java.util.TreeSet;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.variants.PhysicalType;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.ValueArray;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.apache.iceberg.variants.Variants;

/**
 * Between JSON text and variants. A number keeps its digits, and is a double only if it has an
 * exponent.
 */
public final class JsonVariants {
  private static final int MOST_DIGITS = 38;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private JsonVariants() {}

  /** A {@link Variant}, or {@link Invalid} if none can hold the text exactly. */
  public static Object parse(Utf8 text) {
    try {
      Set<String> names = new TreeSet<>(Comparators.charSequences());
      try (JsonParser in = parser(text)) {
        for (JsonToken token; (token = in.nextToken()) != null; ) {
          if (token == JsonToken.FIELD_NAME) {
            names.add(in.currentName());
          }
        }
      }
      VariantMetadata metadata = Variants.metadata(names);
      try (JsonParser in = parser(text)) {
        checkArgument(in.nextToken() != null);
        return Variant.of(metadata, value(in, metadata));
      }
    } catch (IOException | IllegalArgumentException e) {
      return new Invalid(text.toString());
    }
  }

  /** With its keys in order and no spaces, so that equal documents get equal text. */
  public static Utf8 print(Variant variant) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      print(variant.value(), out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Utf8(text.toString());
  }

  /** The cell that reading would give after writing this one. */
  public static Object asStored(Utf8 text) {
    Object parsed = parse(text);
    return parsed instanceof Variant variant ? print(variant) : parsed;
  }

  private static JsonParser parser(Utf8 text) throws IOException {
    return JSON.createParser(text.getBytes(), 0, text.getByteLength());
  }

  private static VariantValue value(JsonParser in, VariantMetadata metadata) throws IOException {
    return switch (in.currentToken()) {
      case START_OBJECT -> {
        ShreddedObject object = Variants.object(metadata);
        while (in.nextToken() == JsonToken.FIELD_NAME) {
          String name = in.currentName();
          in.nextToken();
          object.put(name, value(in, metadata));
        }
        yield object;
      }
      case START_ARRAY -> {
        ValueArray array = Variants.array();
        while (in.nextToken() != JsonToken.END_ARRAY) {
          array.add(value(in, metadata));
        }
        yield array;
      }
      case VALUE_STRING -> Variants.of(in.getText());
      case VALUE_TRUE, VALUE_FALSE -> Variants.of(in.getBooleanValue());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(in.getText());
      default -> Variants.ofNull();
    };
  }

  private static VariantValue number(String text) {
    Long whole = Longs.tryParse(text);
    if (whole != null) {
      return Variants.of(whole.longValue());
    }
    BigDecimal exact = new BigDecimal(text);
    if (text.contains("e") || text.contains("E") || (exact.signum() == 0 && text.startsWith("-"))) {
      double number = Double.parseDouble(text);
      checkArgument(Double.isFinite(number));
      return Variants.of(number);
    }
    int digits = Math.max(exact.precision(), exact.scale());
    checkArgument(digits <= MOST_DIGITS);
    // Iceberg would choose by the precision alone, and readers refuse a scale beyond the type's
    // digits.
    return Variants.of(
        digits <= 9
            ? PhysicalType.DECIMAL4
            : digits <= 18 ? PhysicalType.DECIMAL8 : PhysicalType.DECIMAL16,
        exact);
  }

  private static void print(VariantValue value, JsonGenerator out) throws IOException {
    if (value.type() == PhysicalType.OBJECT) {
      out.writeStartObject();
      for (String name : ImmutableList.sortedCopyOf(value.asObject().fieldNames())) {
        out.writeFieldName(name);
        print(value.asObject().get(name), out);
      }
      out.writeEndObject();
    } else if (value.type() == PhysicalType.ARRAY) {
      out.writeStartArray();
      for (int i = 0; i < value.asArray().numElements(); i++) {
        print(value.asArray().get(i), out);
      }
      out.writeEndArray();
    } else if (value.asPrimitive().get() instanceof String text) {
      out.writeString(text);
    } else if (value.asPrimitive().get() instanceof BigDecimal decimal) {
      out.writeNumber(decimal.toPlainString());
    } else if (value.asPrimitive().get() instanceof Double number) {
      out.writeNumber(number.toString().contains("E") ? number.toString() : number + "E0");
    } else {
      out.writeRawValue(String.valueOf(value.asPrimitive().get()));
    }
  }
}
