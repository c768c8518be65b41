package io.tidewater.source.ddl;

import io.tidewater.source.schema.ColumnDef;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.schema.ColumnType.Kind;
import io.tidewater.source.schema.TableDef;

/** Whether redefining a column leaves every stored value as it is. */
final class Widening {
  private Widening() {}

  static void check(TableDef table, ColumnDef from, ColumnDef to, Session session) {
    Unsure.unless(
        from.role() != ColumnDef.Role.GENERATED
            && (to.role() == from.role() || to.role() == ColumnDef.Role.PLAIN),
        "recomputes the column " + from.name());
    // A new collation, sign or order of labels keeps the value, but not what is computed from it.
    boolean computesTheSame =
        !to.type().holdsText()
            && (from.type().equals(to.type())
                || (from.type().integerBits() > 0
                    && from.type().unsigned() == to.type().unsigned()));
    Unsure.unless(
        from.role() != ColumnDef.Role.INPUT || computesTheSame,
        "may change what is generated from the column " + from.name());
    // Only strict mode refuses, where MySQL would otherwise put a zero or the time for each NULL.
    boolean refusesNulls = session.refusesBadValues(table) && to.type().kind() != Kind.TIMESTAMP;
    Unsure.unless(
        !from.nullable() || to.nullable() || refusesNulls,
        "may replace NULLs in the column " + from.name());
    Unsure.unless(
        from.type().equals(to.type()) || keepsValues(from.type(), to.type(), session),
        "may change values in the column " + from.name());
  }

  private static boolean keepsValues(ColumnType from, ColumnType to, Session session) {
    if (from.integerBits() > 0) {
      return from.unsigned() == to.unsigned()
          ? to.integerBits() >= from.integerBits()
          : from.unsigned() && to.integerBits() > from.integerBits();
    }
    boolean sameCharset =
        from.charset().equals(to.charset())
            || (from.charset().equals("utf8mb3") && to.charset().equals("utf8mb4"));
    if (!sameCharset
        || (to.unsigned() && !from.unsigned())
        || session.hasMode(Session.PAD_CHAR_TO_FULL_LENGTH)) {
      return false;
    }
    boolean longer = to.kind() == from.kind() && to.length() >= from.length();
    // A character takes four bytes at most.
    long longest = from.length() * (from.holdsText() ? 4L : 1L);
    boolean fitsLob = to.length() > 0 && longest < 1L << (8 * Math.min(to.length(), 4));
    return switch (from.kind()) {
      case DECIMAL -> longer && to.scale() == from.scale();
      case FLOAT -> to.kind() == Kind.DOUBLE && to.length() == 0;
      case CHAR, VARCHAR ->
          longer
              || (to.kind() == Kind.VARCHAR && to.length() >= from.length())
              || (to.kind() == Kind.TEXT && fitsLob);
      case VARBINARY -> longer || (to.kind() == Kind.BLOB && fitsLob);
      case TEXT, BLOB, BIT, VECTOR -> longer;

      case ENUM -> longer && labelsAreSure(from) && to.labels().containsAll(from.labels());
      case SET ->
          longer
              && labelsAreSure(from)
              && to.labels().stream()
                  .filter(from.labels()::contains)
                  .toList()
                  .equals(from.labels());
      default -> false;
    };
  }

  /** MySQL carries values over by their text, and that of the empty label is ambiguous. */
  private static boolean labelsAreSure(ColumnType type) {
    return type.labels().stream().allMatch(label -> label.exact() && !label.text().isEmpty());
  }
}
