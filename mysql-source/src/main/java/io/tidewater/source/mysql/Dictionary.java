package io.tidewater.source.mysql;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.source.ddl.TypeSyntax;
import io.tidewater.source.ddl.Unsure;
import io.tidewater.source.schema.ColumnDef;
import io.tidewater.source.schema.ColumnDef.Role;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.schema.ColumnType.Label;
import io.tidewater.source.schema.ForeignKey;
import io.tidewater.source.schema.Key;
import io.tidewater.source.schema.Lineage;
import io.tidewater.source.schema.TableDef;
import io.tidewater.source.value.Cells;
import io.tidewater.source.value.Charsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Reads definitions from {@code information_schema}. Each table is first opened in the link's
 * transaction, so that no schema change to it can commit until that transaction ends.
 */
final class Dictionary {
  // No such database, no such table, and a broken view.
  private static final Set<Integer> ABSENT = Set.of(1049, 1146, 1356);
  private static final Set<String> ROWS_ELSEWHERE = Set.of("blackhole", "federated", "mrg_myisam");
  private static final String OF_TABLE = " WHERE table_schema = ? AND table_name = ?";

  private final Link link;
  private final UnaryOperator<String> names;

  Dictionary(Link link, UnaryOperator<String> names) {
    this.link = link;
    this.names = names;
  }

  /** Null if there is no such table. Without a primary key, the named index is preferred. */
  @Nullable Lineage lineage(TableName name, String keyIndex) throws SQLException {
    List<TableDef> tables = new ArrayList<>();
    Set<TableName> seen = new HashSet<>(Set.of(name));
    for (Queue<TableName> next = new ArrayDeque<>(seen); !next.isEmpty(); ) {
      TableDef table = table(next.remove(), tables.isEmpty() ? keyIndex : null);
      if (table != null) {
        tables.add(table);
        table.foreignKeys().stream().map(ForeignKey::parent).filter(seen::add).forEach(next::add);
      }
    }
    return tables.isEmpty() ? null : new Lineage(tables);
  }

  /** A table that is only ever read by queries, or null if the name is a view's or nothing's. */
  @Nullable TableDef polled(TableName name) throws SQLException {
    TableDef table = table(name, null);
    return table == null
        ? null
        : new TableDef(
            name, table.columns(), table.lastColumnId(), key(name, ""), List.of(), table.options());
  }

  /** Looks in the table's rows for the labels that the dictionary may have garbled. */
  Lineage withTrueLabels(Lineage lineage) throws SQLException {
    List<ColumnDef> columns = new ArrayList<>();
    for (ColumnDef column : lineage.table().columns()) {
      boolean sure = column.type().labels().stream().allMatch(Label::exact);
      columns.add(
          sure
              ? column
              : column.withType(
                  column.type().withLabels(labelsInUse(lineage.table().name(), column))));
    }
    return lineage.altered(lineage.table().withColumns(columns));
  }

  /** Needs no transaction. */
  OptionalLong estimateRows(TableName name) throws SQLException {
    // Otherwise the server answers from a cache that can be a day old, and writes to that cache.
    link.execute("SET information_schema_stats_expiry = 0");
    return query(
            "SELECT table_rows FROM information_schema.tables" + OF_TABLE,
            name,
            row ->
                row.getString(1) == null ? OptionalLong.empty() : OptionalLong.of(row.getLong(1)))
        .stream()
        .findFirst()
        .orElse(OptionalLong.empty());
  }

  private List<Label> labelsInUse(TableName table, ColumnDef column) throws SQLException {
    record Use(long number, Object text) {}
    List<Label> labels = new ArrayList<>(column.type().labels());
    String name = Link.quote(column.name());
    String sql =
        "SELECT DISTINCT CAST(%1$s AS SIGNED), %1$s FROM %2$s WHERE %1$s IS NOT NULL LIMIT 70000"
            .formatted(name, Link.quote(table));
    for (Use use : link.scan(sql, row -> new Use(row.getLong(1), Cells.text(row.getBytes(2))))) {
      boolean set = column.type().kind() == ColumnType.Kind.SET;
      int[] places =
          set
              ? BitSet.valueOf(new long[] {use.number}).stream().toArray()
              : new int[] {(int) use.number - 1};
      List<String> texts =
          set ? Splitter.on(',').splitToList(use.text.toString()) : List.of(use.text.toString());
      for (int i = 0;
          use.number != 0
              && use.text instanceof Utf8
              && places.length == texts.size()
              && i < places.length;
          i++) {
        labels.set(places[i], new Label(texts.get(i), true));
      }
    }
    return labels;
  }

  private @Nullable TableDef table(TableName name, @Nullable String keyIndex) throws SQLException {
    try {
      link.execute("SELECT 1 FROM " + Link.quote(name) + " LIMIT 0");
    } catch (SQLException e) {
      if (ABSENT.contains(e.getErrorCode())) {
        return null;
      }
      throw e;
    }
    Optional<TableDef.Options> options = options(name);
    if (options.isEmpty()) {
      return null;
    }
    String expressions =
        String.join(
            " ",
            query(
                "SELECT generation_expression FROM information_schema.columns"
                    + OF_TABLE
                    + " AND generation_expression != ''",
                name,
                row -> row.getString(1)));
    List<ColumnDef> columns =
        query(
            "SELECT ordinal_position, column_name, column_type, character_set_name, is_nullable,"
                + " extra, column_comment FROM information_schema.columns"
                + OF_TABLE
                + " ORDER BY ordinal_position",
            name,
            row -> column(name, row, expressions.toLowerCase(Locale.ROOT)));
    if (keyIndex != null && ROWS_ELSEWHERE.contains(options.get().engine())) {
      throw new ReplicationException(
          name,
          "the binlog does not describe the rows of a " + options.get().engine() + " table",
          "Leave the table out of table.include.list");
    }
    // Of an ancestor's keys only the primary matters, because it keeps its columns NOT NULL.
    Key key = key(name, Strings.nullToEmpty(keyIndex));
    return new TableDef(
        name,
        columns,
        columns.get(columns.size() - 1).id(),
        keyIndex != null || key.index().equals(Key.PRIMARY) ? key : Key.NONE,
        foreignKeys(name),
        options.get());
  }

  private Optional<TableDef.Options> options(TableName name) throws SQLException {
    return query(
            "SELECT LOWER(engine), table_collation, table_comment FROM information_schema.tables"
                + OF_TABLE
                + " AND table_type = 'BASE TABLE'",
            name,
            row ->
                new TableDef.Options(
                    row.getString(1), Charsets.ofCollation(row.getString(2)), row.getString(3)))
        .stream()
        .findFirst();
  }

  private static ColumnDef column(TableName table, ResultSet row, String expressions)
      throws SQLException {
    String name = row.getString(2);
    String extra = row.getString(6);
    Role role =
        extra.contains("auto_increment")
            ? Role.AUTO_INCREMENT
            : extra.contains(" GENERATED") ? Role.GENERATED : Role.PLAIN;
    // The dictionary may garble an odd name in an expression.
    boolean named =
        name.matches("[\\w ]+")
            ? expressions.contains(Link.quote(name.toLowerCase(Locale.ROOT)))
            : !expressions.isEmpty();
    role = role == Role.PLAIN && named ? Role.INPUT : role;
    try {
      ColumnType type =
          TypeSyntax.listed(
              row.getString(3),
              Charsets.ofCollation(Objects.requireNonNullElse(row.getString(4), "binary")));
      return new ColumnDef(
          row.getInt(1), name, type, row.getString(5).equals("YES"), role, row.getString(7));
    } catch (Unsure e) {
      throw new ReplicationException(
          table,
          "the type of its column " + name + " is not known",
          "Leave the table out of table.include.list");
    }
  }

  private Key key(TableName name, String preferred) throws SQLException {
    record Part(
        String index, String column, boolean descending, boolean prefixed, boolean usable) {}
    List<Part> parts =
        query(
            "SELECT index_name, IFNULL(column_name, ''), collation <=> 'D', sub_part IS NOT NULL,"
                + " nullable = '' AND column_name IS NOT NULL FROM information_schema.statistics"
                + OF_TABLE
                + " AND non_unique = 0 ORDER BY seq_in_index",
            name,
            row ->
                new Part(
                    row.getString(1),
                    row.getString(2),
                    row.getBoolean(3),
                    row.getBoolean(4),
                    row.getBoolean(5)));
    return parts.stream().collect(Collectors.groupingBy(Part::index)).values().stream()
        .filter(index -> index.stream().allMatch(Part::usable))
        .map(index ->
            new Key(
                index.get(0).index,
                Lists.transform(index, Part::column),
                Lists.transform(index, Part::descending),
                index.stream().anyMatch(Part::prefixed)))
        .min(
            Comparator.comparing((Key key) -> !key.index().equals(Key.PRIMARY))
                .thenComparing(key -> !key.index().equals(preferred))
                .thenComparing(Key::prefixed)
                .thenComparingInt(key -> key.columns().size())
                .thenComparing(Key::index))
        .orElse(Key.NONE);
  }

  private List<ForeignKey> foreignKeys(TableName name) throws SQLException {
    record Pair(String constraint, String column, String parentColumn) {}
    List<Pair> pairs =
        query(
            "SELECT constraint_name, column_name, referenced_column_name FROM"
                + " information_schema.key_column_usage"
                + OF_TABLE
                + " AND referenced_column_name IS NOT NULL ORDER BY ordinal_position",
            name,
            row -> new Pair(row.getString(1), row.getString(2), row.getString(3)));
    if (pairs.isEmpty()) {
      return List.of();
    }
    return query(
            "SELECT constraint_name, unique_constraint_schema, referenced_table_name, delete_rule,"
                + " update_rule FROM information_schema.referential_constraints WHERE"
                + " constraint_schema = ? AND table_name = ? ORDER BY constraint_name",
            name,
            row -> {
              String constraint = row.getString(1);
              List<Pair> own =
                  pairs.stream().filter(pair -> pair.constraint.equals(constraint)).toList();
              return new ForeignKey(
                  constraint,
                  Lists.transform(own, Pair::column),
                  new TableName(names.apply(row.getString(2)), names.apply(row.getString(3))),
                  Lists.transform(own, Pair::parentColumn),
                  action(row.getString(4)),
                  action(row.getString(5)));
            })
        .stream()
        .filter(key ->
            key.onDelete() != ForeignKey.Action.NONE || key.onUpdate() != ForeignKey.Action.NONE)
        .toList();
  }

  private static ForeignKey.Action action(String rule) {
    return rule.equals("CASCADE")
        ? ForeignKey.Action.CASCADE
        : rule.equals("SET NULL") ? ForeignKey.Action.SET_NULL : ForeignKey.Action.NONE;
  }

  private <T> List<T> query(String sql, TableName name, Link.RowReader<T> reader)
      throws SQLException {
    return link.list(sql, reader, name.database(), name.table());
  }
}
