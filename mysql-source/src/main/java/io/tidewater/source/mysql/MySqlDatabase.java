package io.tidewater.source.mysql;

import io.tidewater.format.Position;
import io.tidewater.format.ReplicationException;
import io.tidewater.format.TableName;
import io.tidewater.source.copy.Database;
import io.tidewater.source.schema.Lineage;
import io.tidewater.source.schema.TableDef;
import io.tidewater.source.value.RowMapping;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The tables of a MySQL server. */
public final class MySqlDatabase implements Database {
  private final Links links;
  private final UnaryOperator<String> names;

  MySqlDatabase(Links links, UnaryOperator<String> names) {
    this.links = links;
    this.names = names;
  }

  @Override
  public long head() {
    return links.use("the binlog's position", link -> link.status().head());
  }

  @Override
  public List<TableName> tables() {
    return list("'BASE TABLE'");
  }

  List<TableName> tablesAndViews() {
    return list("'BASE TABLE', 'VIEW'");
  }

  private List<TableName> list(String types) {
    return links.use(
        "the list of tables",
        link ->
            link.list(
                "SELECT table_schema, table_name FROM information_schema.tables WHERE table_type IN"
                    + " ("
                    + types
                    + ") ORDER BY 1, 2",
                row ->
                    new TableName(names.apply(row.getString(1)), names.apply(row.getString(2)))));
  }

  @Override
  public OptionalLong estimateRows(TableName table) {
    return links.use(table, link -> new Dictionary(link, names).estimateRows(table));
  }

  @Override
  public Description describe(TableName table) {
    return links.use(table, link -> end(link, lineageToCopy(link, table)));
  }

  @Override
  public Description audit(TableDef table) {
    return links.use(
        table.name(), link -> end(link, begin(link).lineage(table.name(), table.key().index())));
  }

  @Override
  public Optional<List<String>> split(TableDef table, KeyRange range, int rows) {
    List<List<String>> bounds =
        links.use(
            table.name(),
            link ->
                link.scan(
                    new KeySql(table).split(range, rows),
                    row -> {
                      List<String> bound = new ArrayList<>();
                      while (bound.size() < table.key().columns().size()) {
                        bound.add(row.getString(bound.size() + 1));
                      }
                      return bound;
                    }));
    return bounds.size() < 2 ? Optional.empty() : Optional.of(bounds.get(0));
  }

  @Override
  public Rows read(RowMapping mapping, KeyRange range, Position streamed) {
    return links.keep(
        mapping.table().name(),
        link -> {
          Visibility.await(link, mapping, range, streamed);
          RowSelect select = new RowSelect(mapping);
          ResultSet cursor =
              link.stream("SELECT " + select.columns() + new KeySql(mapping.table()).from(range));
          Rows rows = select.read(cursor, cursor.next());
          if (rows.complete()) {
            cursor.close();
            links.release(link);
          } else {
            links.discard(link);
          }
          return rows;
        });
  }

  @Override
  public View open(
      TableName table, Function<TableDef, RowMapping> mappings, Position streamed, boolean lock) {
    return links.keep(
        table,
        link -> {
          TableView view = new TableView(links, link);
          Lineage lineage = lineageToCopy(link, table);
          if (lineage == null) {
            view.close();
            return view;
          }
          return links.use(
              table,
              control -> {
                view.open(control, lineage, mappings.apply(lineage.table()), streamed, lock);
                return view;
              });
        });
  }

  private @Nullable Lineage lineageToCopy(Link link, TableName table) throws SQLException {
    Dictionary dictionary = begin(link);
    Lineage lineage = dictionary.lineage(table, "");
    return lineage == null ? null : dictionary.withTrueLabels(lineage);
  }

  private Dictionary begin(Link link) throws SQLException {
    link.execute("START TRANSACTION READ ONLY");
    return new Dictionary(link, names);
  }

  private static Description end(Link link, @Nullable Lineage lineage) throws SQLException {
    Link.Status status = link.status();
    link.execute("ROLLBACK");
    for (TableName table : lineage == null ? Set.<TableName>of() : lineage.names()) {
      if (!status.logs(table.database())) {
        throw new ReplicationException(
            table,
            "the server leaves its database out of the binlog",
            "Change binlog-do-db or binlog-ignore-db");
      }
    }
    return new Description(lineage, status.head());
  }
}
