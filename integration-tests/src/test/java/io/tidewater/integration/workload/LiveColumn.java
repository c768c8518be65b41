package io.tidewater.integration.workload;

import io.tidewater.sandbox.mysql.Session;
import java.util.List;

/**
 * A column as MySQL has it now.
 *
 * @param name in backquotes
 * @param type such as {@code int}
 * @param fullType such as {@code int unsigned}
 * @param charset empty unless it holds text
 * @param collation empty unless it holds text
 * @param size the digits or bits of a number, else the length
 * @param extra MySQL's notes on it, such as {@code auto_increment}
 */
record LiveColumn(
    String name,
    String type,
    String fullType,
    String charset,
    String collation,
    long size,
    int scale,
    boolean nullable,
    String extra) {
  static List<LiveColumn> of(Session mysql, String table) {
    return mysql.query(
        """
        SELECT column_name, data_type, column_type, IFNULL(character_set_name, ''), IFNULL(collation_name, ''),
          COALESCE(numeric_precision, character_maximum_length), numeric_scale, is_nullable = 'YES', extra
        FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ?
        ORDER BY ordinal_position
        """,
        row ->
            new LiveColumn(
                Session.quote(row.getString(1)),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getString(5),
                row.getLong(6),
                row.getInt(7),
                row.getBoolean(8),
                row.getString(9)),
        table);
  }

  boolean generated() {
    return extra.contains(" GENERATED");
  }

  boolean unsigned() {
    return fullType.contains("unsigned");
  }

  boolean integer() {
    return type.matches("(tiny|small|medium|big)?int");
  }

  /** Whether a whole value can go into an index. */
  boolean indexable() {
    return integer()
        || type.matches("decimal|date|datetime|time|timestamp|year|bit|enum")
        || (type.matches("(var)?(char|binary)") && size > 0 && size <= 100);
  }

  /** The given type with this column's collation. */
  String collated(String someType) {
    return collation.isEmpty() ? someType : someType + " COLLATE " + collation;
  }

  /** A definition with the given type that keeps this column's collation and nullability. */
  String definition(String someType) {
    return collated(someType) + (nullable ? " NULL" : " NOT NULL");
  }
}
