package io.tidewater.sandbox.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.mysql.Session;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Compares tables cell by cell, under the default type map. */
public final class Oracle implements AutoCloseable {
  private static final Pattern INVALID_VALUES =
      Pattern.compile("_invalid_values_*|_INVALID_VALUES_*");
  private static final int LONGEST_VALUE_SHOWN = 120;

  private final Session mysql;
  private final Catalog catalog;

  public Oracle(MySqlServer server, Catalog catalog) {
    this.mysql = server.session();
    this.catalog = catalog;
    mysql.execute("SET time_zone = '+00:00'");
  }

  /** How the Iceberg table {@code database.table} differs from MySQL's, if it does. */
  public Optional<String> difference(String database, String table) {
    return difference(database, table, UnaryOperator.identity());
  }

  /** The same, where {@code rename} gives Iceberg's name for a database, a table or a column. */
  public Optional<String> difference(String database, String table, UnaryOperator<String> rename) {
    return compare(database, table, rename)
        .map(difference -> Session.quote(table) + ": " + difference);
  }

  private Optional<String> compare(String database, String name, UnaryOperator<String> rename) {
    Table table;
    try {
      table =
          catalog.loadTable(
              TableIdentifier.of(Namespace.of(rename.apply(database)), rename.apply(name)));
    } catch (NoSuchTableException | NoSuchNamespaceException e) {
      return Optional.of("no Iceberg table");
    }
    List<MappedColumn> columns = MappedColumn.of(mysql, database, name);
    if (columns.isEmpty()) {
      return Optional.of("no MySQL table");
    }
    List<Types.NestedField> fields = table.schema().columns();
    List<Types.NestedField> added =
        fields.subList(Math.min(columns.size(), fields.size()), fields.size());
    List<String> wanted =
        columns.stream()
            .map(column -> rename.apply(column.name()) + " " + column.icebergType())
            .toList();
    List<String> found = fields.stream().map(field -> field.name() + " " + field.type()).toList();
    if (Collections.indexOfSubList(found, wanted) != 0
        || !added.stream().allMatch(field -> field.name().startsWith("_"))) {
      return Optional.of("columns are " + found + ", expected " + wanted + " and then added ones");
    }
    List<Types.NestedField> invalidValues =
        added.stream().filter(field -> INVALID_VALUES.matcher(field.name()).matches()).toList();
    if (invalidValues.size() != 1
        || !invalidValues.get(0).type().toString().equals("map<string, string>")) {
      return Optional.of(
          "added columns are " + added + ", expected one _invalid_values map of strings");
    }

    List<String> names =
        Stream.concat(
                columns.stream().map(MappedColumn::name).map(rename),
                Stream.of(invalidValues.get(0).name()))
            .toList();
    Multiset<List<Object>> actual = HashMultiset.create();
    IcebergRows.forEach(table, names, actual::add);
    String select =
        "SELECT %s FROM %s.%s"
            .formatted(
                columns.stream().map(MappedColumn::select).collect(joining(", ")),
                Session.quote(database),
                Session.quote(name));
    Multiset<List<Object>> expected =
        HashMultiset.create(mysql.query(select, row -> expectedRow(columns, row)));
    return expected.equals(actual)
        ? Optional.empty()
        : Optional.of(
            describe(
                names,
                Multisets.difference(expected, actual),
                Multisets.difference(actual, expected)));
  }

  private static List<Object> expectedRow(List<MappedColumn> columns, ResultSet row)
      throws SQLException {
    @Nullable Object[] values = new Object[columns.size() + 1];
    Map<String, String> invalid = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      byte[] selected = row.getBytes(i + 1);
      if (selected != null) {
        values[i] = columns.get(i).parse().apply(selected);
        if (values[i] == null) {
          invalid.put(columns.get(i).name(), new String(selected, UTF_8));
        }
      }
    }
    values[columns.size()] = invalid.isEmpty() ? null : invalid;
    return Arrays.asList(values);
  }

  private static String describe(
      List<String> names, Multiset<List<Object>> missing, Multiset<List<Object>> extra) {
    String counts = missing.size() + " rows missing and " + extra.size() + " extra; ";
    if (missing.isEmpty() || extra.isEmpty()) {
      return counts
          + "one is "
          + Iterables.concat(missing, extra).iterator().next().stream().map(Oracle::show).toList();
    }
    List<Object> row = missing.iterator().next();
    List<String> nearest =
        extra.stream()
            .map(other -> differingCells(names, row, other))
            .min(Comparator.comparingInt(List::size))
            .orElseThrow();
    return counts
        + "the row with "
        + names.get(0)
        + " = "
        + show(row.get(0))
        + " differs from its nearest in "
        + nearest;
  }

  private static List<String> differingCells(
      List<String> names, List<Object> expected, List<Object> actual) {
    return IntStream.range(0, names.size())
        .filter(i -> !Objects.equals(expected.get(i), actual.get(i)))
        .mapToObj(i ->
            "%s: MySQL %s, Iceberg %s"
                .formatted(names.get(i), show(expected.get(i)), show(actual.get(i))))
        .toList();
  }

  private static String show(@Nullable Object value) {
    String text = String.valueOf(value);
    if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[Math.min(buffer.remaining(), LONGEST_VALUE_SHOWN)];
      buffer.duplicate().get(bytes);
      text = "0x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof String) {
      text = "'" + value + "'";
    }
    return Ascii.truncate(text, LONGEST_VALUE_SHOWN, "...");
  }

  @Override
  public void close() {
    mysql.close();
  }
}
