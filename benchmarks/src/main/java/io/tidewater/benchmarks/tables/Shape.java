package io.tidewater.benchmarks.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * A kind of table. Row number {@code n} gets its values from {@code n} and its CRC {@code h}, so
 * that they compress no better than real ones.
 *
 * @param columns the body of CREATE TABLE
 * @param values an SQL expression for each column
 * @param key the key's columns, as the left side of IN
 * @param keyOf the literal key of a row number
 * @param update assignments that always change a row
 * @param hotShare the newest share of the rows, among which changes fall uniformly
 */
public record Shape(
    String columns,
    String values,
    String key,
    LongFunction<String> keyOf,
    String update,
    double hotShare) {

  private static final String ORDER_COLUMNS =
      """
      customer_id INT NOT NULL, reference CHAR(12) NOT NULL, email VARCHAR(100) NOT NULL,
      status ENUM('placed', 'paid', 'shipped', 'delivered') NOT NULL, quantity SMALLINT NOT NULL,
      amount DECIMAL(12,2) NOT NULL, weight DOUBLE, due DATE, placed DATETIME(6) NOT NULL,
      changed TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
      note VARCHAR(255)
      """;
  private static final String ORDER_VALUES =
      """
      MOD(h, 500000), UPPER(LEFT(MD5(n), 12)), CONCAT('customer', MOD(h, 500000), '@example.com'),
      1 + MOD(h, 4), 1 + MOD(h, 19), MOD(h, 99991) / 100, IF(MOD(h, 10) = 0, NULL, MOD(h, 30011) / 1e3),
      DATE '2025-01-01' + INTERVAL MOD(h, 730) DAY,
      TIMESTAMP '2024-01-01 00:00:00' + INTERVAL (n * 1000000 + MOD(h, 999983)) MICROSECOND, NOW(3),
      IF(MOD(h, 3) = 0, NULL, CONCAT('Leave at door ', MOD(h, 997), ', code ', RIGHT(MD5(n), 8 + MOD(h, 17))))
      """;
  private static final String ORDER_UPDATE = "status = 1 + MOD(status, 4), amount = amount + 0.01";

  /** Twelve mixed columns. */
  public static Shape orders() {
    return numbered(ORDER_COLUMNS, ORDER_VALUES, ORDER_UPDATE);
  }

  /** The same under a random UUID in text. */
  public static Shape uuidKeys() {
    return new Shape(
        "id CHAR(36) CHARACTER SET ascii PRIMARY KEY, " + ORDER_COLUMNS,
        "BIN_TO_UUID(UNHEX(LEFT(SHA2(n, 256), 32))), " + ORDER_VALUES,
        "id",
        n ->
            "'" + sha256(n).replaceFirst("(.{8})(.{4})(.{4})(.{4})(.{12})", "$1-$2-$3-$4-$5") + "'",
        ORDER_UPDATE,
        1);
  }

  /** Two hundred columns of five types. */
  public static Shape wide() {
    List<String> types = List.of("INT", "VARCHAR(24)", "DECIMAL(10,2)", "DATETIME", "TINYINT");
    List<String> values =
        List.of(
            "MOD(h * %1$s, 1000003)",
            "IF(MOD(h + %1$s, 5) = 0, NULL, CONCAT('v', CONV(MOD(h, 1000 * %1$s + 7), 10, 36)))",
            "MOD(h * %1$s, 999983) / 100",
            "TIMESTAMP '2024-01-01 00:00:00' + INTERVAL MOD(h * %1$s, 31535989) SECOND",
            "MOD(h DIV %1$s, 3)");
    return numbered(
        IntStream.range(1, 200)
            .mapToObj(i -> "c" + i + " " + types.get(i % 5))
            .collect(joining(", ")),
        IntStream.range(1, 200)
            .mapToObj(i -> values.get(i % 5).formatted(i))
            .collect(joining(", ")),
        "c5 = c5 + 1");
  }

  /** A JSON document of 10 KB. */
  public static Shape documents() {
    String item =
        """
        '{"line": %1$s, "sku": "', MD5(h + %1$s), '", "quantity": ', MOD(h, %1$s + 3), ', "price": ',
        MOD(h * %1$s, 99991) / 100, ', "gift": false, "title": "Item ', MOD(h * %1$s, 9973), ' in the catalogue", "tags": ["new", "sale"]}'
        """;
    return numbered(
        "version INT NOT NULL, document JSON NOT NULL",
        "1, CONCAT('{\"order\": ', n, ', \"items\": [', "
            + IntStream.rangeClosed(1, 60).mapToObj(item::formatted).collect(joining(", ', ', "))
            + ", ']}')",
        "version = version + 1");
  }

  /** Narrow rows under a key of three columns, with changes to the newest hundredth only. */
  public static Shape readings() {
    return new Shape(
        "device INT, sensor VARCHAR(8), taken DATETIME, value FLOAT, PRIMARY KEY (device, sensor,"
            + " taken)",
        "MOD(n, 1000), CONCAT('s', MOD(n DIV 1000, 4)), TIMESTAMP '2024-01-01 00:00:00' + INTERVAL"
            + " (n DIV 4000) MINUTE, MOD(h, 9973) / 8",
        "(device, sensor, taken)",
        n ->
            "(%s, 's%s', '%s')"
                .formatted(
                    n % 1000,
                    n / 1000 % 4,
                    LocalDateTime.of(2024, 1, 1, 0, 0).plusMinutes(n / 4000)),
        "value = value + 1",
        0.01);
  }

  /** Binary keys, with Latin-1 and Japanese text and a blob. */
  public static Shape messages() {
    return new Shape(
        "id BINARY(16) PRIMARY KEY, sender VARCHAR(60) CHARACTER SET latin1, body TEXT, signature"
            + " BLOB, flags SET('read', 'starred', 'sent'), took TIME(3), views BIGINT UNSIGNED",
        "UNHEX(LEFT(SHA2(n, 256), 32)), CONCAT('Zoë Müller ', MOD(h, 7919)), REPEAT(CONCAT('注文',"
            + " MOD(h, 99991), 'を発送しました。'), 1 + MOD(h, 12)), UNHEX(SHA2(h, 512)), MOD(h, 8),"
            + " SEC_TO_TIME(MOD(h, 999983) / 1000), h",
        "id",
        n -> "X'" + sha256(n) + "'",
        "views = views + 1",
        1);
  }

  /** No key that tells rows apart, but an index to find them by. */
  public static Shape keyless() {
    return new Shape(
        "visit BIGINT, page VARCHAR(80), millis INT, paid DECIMAL(30,10), INDEX (visit)",
        "n, CONCAT('/shop/', MOD(h, 50), '/item/', MOD(h, 20011)), MOD(h, 5000), h / 7",
        "visit",
        Long::toString,
        "millis = millis + 1",
        1);
  }

  private static Shape numbered(String columns, String values, String update) {
    return new Shape(
        "id BIGINT PRIMARY KEY, " + columns, "n, " + values, "id", Long::toString, update, 1);
  }

  private static String sha256(long n) {
    return Hashing.sha256().hashString(Long.toString(n), UTF_8).toString().substring(0, 32);
  }
}
