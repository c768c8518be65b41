package io.tidewater.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidewater.sandbox.compare.IcebergRows;
import io.tidewater.sandbox.mysql.Session;
import java.math.BigDecimal;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.iceberg.Table;

/** Sums over the orders table, which show a lost, doubled or stale row without holding any. */
record Totals(long rows, long ids, BigDecimal amount, long textChecksums) {
  static Totals inMySql(Session mysql) {
    return mysql
        .query(
            "SELECT COUNT(*), SUM(id), SUM(amount), SUM(CRC32(CONCAT(id, status, reference))) FROM "
                + Orders.TABLE,
            row -> new Totals(row.getLong(1), row.getLong(2), row.getBigDecimal(3), row.getLong(4)))
        .get(0);
  }

  static Totals inIceberg(Table table) {
    Totals[] sum = {new Totals(0, 0, BigDecimal.ZERO, 0)};
    IcebergRows.forEach(
        table, List.of("id", "amount", "status", "reference"), row -> sum[0] = sum[0].plus(row));
    return sum[0];
  }

  private Totals plus(List<Object> row) {
    CRC32 checksum = new CRC32();
    checksum.update((row.get(0).toString() + row.get(2) + row.get(3)).getBytes(UTF_8));
    return new Totals(
        rows + 1,
        ids + (Long) row.get(0),
        amount.add((BigDecimal) row.get(1)),
        textChecksums + checksum.getValue());
  }
}
