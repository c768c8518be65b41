package io.tidewater.sink.layout;

import io.tidewater.format.ValueType;
import java.util.Arrays;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Between the types of cells and those of Iceberg. */
final class IcebergTypes {
  private IcebergTypes() {}

  static Type of(ValueType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Types.BooleanType.get();
      case INT -> Types.IntegerType.get();
      case LONG -> Types.LongType.get();
      case FLOAT -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case DECIMAL -> Types.DecimalType.of(type.precision(), type.scale());
      case DATE -> Types.DateType.get();
      case TIME -> Types.TimeType.get();
      case TIMESTAMP -> Types.TimestampType.withoutZone();
      case TIMESTAMPTZ -> Types.TimestampType.withZone();
      case STRING -> Types.StringType.get();
      case BINARY -> Types.BinaryType.get();
      case FLOAT_LIST -> Types.ListType.ofRequired(1, Types.FloatType.get());
      case VARIANT -> Types.VariantType.get();
    };
  }

  /** Empty for a type that no source's column gets. */
  static Optional<ValueType> cells(Type type) {
    return type instanceof Types.DecimalType decimal
        ? Optional.of(ValueType.decimal(decimal.precision(), decimal.scale()))
        : Arrays.stream(ValueType.Kind.values())
            .map(ValueType::of)
            .filter(candidate -> same(of(candidate), type))
            .findFirst();
  }

  static boolean same(Type a, Type b) {
    return a.toString().equals(b.toString()); // Leaves out the ids of nested fields.
  }

  static boolean widens(Type from, Type to) {
    return same(from, to)
        || (to.isPrimitiveType()
            && TypeUtil.isPromotionAllowed(from, to.asPrimitiveType())
            && from.typeId() != Type.TypeID.DATE);
  }
}
