package io.tidewater.integration.workload;

import static java.util.stream.Collectors.joining;

import io.tidewater.sandbox.mysql.Session;
import java.util.List;
import java.util.stream.IntStream;

/** Random column types, from all that the server has. */
final class ColumnTypes {
  private static final List<String> LABELS =
      List.of("'a'", "'B'", "'2'", "'it''s'", "'p\\\\q'", "'é'", "'山'", "'x y'", "'(z)'");

  private final Dice dice;
  private final List<String> charsets;
  private final boolean hasVectors;

  ColumnTypes(Dice dice, Session mysql) {
    this.dice = dice;
    this.charsets =
        mysql.strings(
            "SELECT character_set_name FROM information_schema.character_sets ORDER BY 1");
    this.hasVectors = mysql.number("SELECT 0 /*!90000 + 1 */") == 1;
  }

  String any() {
    return switch (dice.between(0, 15)) {
      case 0, 1 -> integer();
      case 2 -> decimal(65);
      case 3 -> dice.pick("FLOAT", "DOUBLE", "FLOAT(7,3)", "DOUBLE(20,6)");
      case 4 -> "BIT(" + dice.pick("1", "64", "63", "" + dice.between(2, 62)) + ")";
      case 5, 6 -> temporal();
      case 7, 8 ->
          dice.pick("CHAR", "VARCHAR")
              + "("
              + dice.pick("0", "1", "10", "70", "255")
              + ") CHARSET "
              + charset();
      case 9 ->
          dice.pick("TINYTEXT", "TEXT", "MEDIUMTEXT", "LONGTEXT", "VARCHAR(300)")
              + " CHARSET "
              + charset();
      case 10 ->
          dice.pick(
              "BINARY(1)",
              "BINARY(16)",
              "VARBINARY(300)",
              "TINYBLOB",
              "BLOB",
              "MEDIUMBLOB",
              "LONGBLOB");
      case 11 -> labelled();
      case 12 -> "JSON";
      case 13 ->
          dice.pick(
              "GEOMETRY",
              "POINT",
              "LINESTRING",
              "POLYGON",
              "MULTIPOINT",
              "MULTILINESTRING",
              "MULTIPOLYGON",
              "GEOMETRYCOLLECTION");
      case 14 -> dice.pick("BOOLEAN", "YEAR", "INT(6) ZEROFILL", "DECIMAL(8,2) UNSIGNED");
      // Both sides throw the dice once, so that a seed changes little from one version to the next.
      default -> hasVectors ? dice.pick("VECTOR(3)", "VECTOR(16)") : dice.pick("JSON", "TEXT");
    };
  }

  /** A type that a key can have. */
  String key() {
    return switch (dice.between(0, 7)) {
      case 0, 1, 2 -> integer();
      case 3 ->
          "VARCHAR(20) COLLATE "
              + dice.pick("utf8mb4_0900_ai_ci", "utf8mb4_bin", "utf8mb4_general_ci");
      case 4 -> dice.pick("CHAR", "VARCHAR") + "(12) CHARSET " + charset();
      case 5 -> temporal();
      case 6 -> decimal(50);
      default ->
          dice.pick(
              "BINARY(8)",
              "VARBINARY(16)",
              "BIT(12)",
              "BIT(64)",
              "YEAR",
              "DOUBLE",
              "FLOAT",
              "ENUM('z','a','m','B')");
    };
  }

  /** A type with a default, or with NOT NULL and so an implicit one. */
  String withDefault() {
    return dice.pick(
        "INT DEFAULT -7",
        "BIGINT UNSIGNED NOT NULL DEFAULT 18446744073709551615",
        "DECIMAL(9,3) DEFAULT 1.5",
        "FLOAT DEFAULT 0.1",
        "BIT(9) DEFAULT b'101'",
        "VARCHAR(9) DEFAULT 'it''s é'",
        "CHAR(5) CHARSET latin1 DEFAULT 'pad  '",
        "BINARY(4) DEFAULT 'a'",
        "DATE DEFAULT '2024-02-29'",
        "DATE NOT NULL DEFAULT '0000-00-00'",
        "DATETIME(3) DEFAULT '2020-01-02 03:04:05.6789'",
        "TIMESTAMP NULL DEFAULT '2021-10-03 12:00:00'",
        "TIMESTAMP(6) NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6)",
        "TIME DEFAULT '-1:2:3'",
        "YEAR DEFAULT 69",
        "ENUM('a','b') NOT NULL",
        "SET('a','b') DEFAULT 'b,a'",
        "JSON DEFAULT (JSON_ARRAY(1))",
        "INT NOT NULL",
        "TEXT NOT NULL",
        "DATETIME NOT NULL");
  }

  String charset() {
    return dice.oneIn(4) ? "utf8mb4" : "`" + dice.pick(charsets) + "`";
  }

  private String integer() {
    return dice.pick("TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT")
        + dice.pick("", " UNSIGNED");
  }

  private String decimal(int mostDigits) {
    int precision = dice.between(1, mostDigits);
    return "DECIMAL(%d,%d)".formatted(precision, dice.between(0, Math.min(precision, 30)));
  }

  private String temporal() {
    return dice.oneIn(4)
        ? "DATE"
        : dice.pick("DATETIME", "TIMESTAMP", "TIME") + "(" + dice.between(0, 6) + ")";
  }

  private String labelled() {
    // Beyond 255 labels an ENUM takes two bytes, and a SET of 64 uses the sign bit.
    if (dice.oneIn(6)) {
      boolean isSet = dice.oneIn(2);
      return IntStream.range(0, isSet ? 64 : 300)
          .mapToObj(i -> "'v" + i + "'")
          .collect(joining(",", isSet ? "SET(" : "ENUM(", ")"));
    }
    String labels = String.join(",", dice.some(LABELS, LABELS.size()));
    return dice.pick("SET(" + labels + ")", "ENUM(" + labels + ",'x,y')")
        + dice.pick("", " CHARSET gbk", " CHARSET utf16");
  }
}
