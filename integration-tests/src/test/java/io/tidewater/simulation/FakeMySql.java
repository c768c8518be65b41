package io.tidewater.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.format.Change;
import io.tidewater.format.Position;
import io.tidewater.format.TableName;
import io.tidewater.source.binlog.Coordinates;
import io.tidewater.source.binlog.RowEvent;
import io.tidewater.source.copy.Database;
import io.tidewater.source.ddl.Session;
import io.tidewater.source.ddl.Statement;
import io.tidewater.source.ddl.Statements;
import io.tidewater.source.journal.Server;
import io.tidewater.source.schema.ColumnDef;
import io.tidewater.source.schema.ColumnType;
import io.tidewater.source.schema.ColumnType.Kind;
import io.tidewater.source.schema.ForeignKey;
import io.tidewater.source.schema.Key;
import io.tidewater.source.schema.Lineage;
import io.tidewater.source.schema.TableDef;
import io.tidewater.source.value.RowMapping;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Three small tables of integers with their whole history: {@code keyed}, its {@code child} by a
 * foreign key that cascades, and {@code keyless}. Queries lag behind the binlog, as in MySQL.
 */
final class FakeMySql implements Database {
  static final TableName KEYED = new TableName("db", "keyed");
  static final TableName CHILD = new TableName("db", "child");
  static final TableName KEYLESS = new TableName("db", "keyless");
  static final List<TableName> TABLES = List.of(KEYED, CHILD, KEYLESS);
  static final String UUID = "server";
  private static final int KEYS = 12;

  /** Each event is a {@link RowEvent} or a {@link Statement}. */
  record Transaction(Change.Begin begin, List<Object> events) {}

  private record State(Map<TableName, List<List<Integer>>> rows, Map<TableName, Integer> widths) {}

  private final Random random;
  private final boolean gtids;
  private final List<Transaction> binlog = new ArrayList<>();
  private final List<State> states = new ArrayList<>();
  private int visible;
  private int nextValue;

  FakeMySql(Random random) {
    this.random = random;
    this.gtids = random.nextBoolean();
    states.add(
        new State(
            Map.of(KEYED, List.of(), CHILD, List.of(), KEYLESS, List.of()),
            Map.of(KEYED, 2, CHILD, 2, KEYLESS, 2)));
  }

  /** The coordinate after so many transactions. */
  static long coordinate(int transactions) {
    return Coordinates.of("binlog.1", transactions);
  }

  List<Transaction> binlog() {
    return binlog;
  }

  /** A table after so many transactions, sorted. */
  List<String> rows(TableName table, int transactions) {
    return states.get(transactions).rows.get(table).stream()
        .map(Object::toString)
        .sorted()
        .toList();
  }

  Server server() {
    Position executed = new Position();
    if (gtids) {
      executed.add(UUID, 0, binlog.size());
    }
    return new Server(UUID, gtids, executed, new Position(), head(), Map.of("binlog.1", head()));
  }

  void write() {
    State last = states.get(binlog.size());
    State next = new State(new HashMap<>(), new HashMap<>(last.widths));
    last.rows.forEach((table, rows) -> next.rows.put(table, new ArrayList<>(rows)));
    List<Object> events = new ArrayList<>();
    TableName table = TABLES.get(random.nextInt(TABLES.size()));
    int kind = random.nextInt(40);
    if (kind == 0) {
      next.rows.get(table).clear();
      events.add(new Statement.Truncate(table));
    } else if (kind == 1) {
      int width = next.widths.merge(table, 1, Integer::sum);
      next.rows.get(table).replaceAll(row -> Stream.concat(row.stream(), Stream.of(7)).toList());
      events.add(
          Statements.parse(
              "ALTER TABLE " + table + " ADD c" + (width - 1) + " INT DEFAULT 7", Session.PLAIN));
    } else {
      for (int i = random.nextInt(6); i >= 0; i--) {
        change(next, TABLES.get(random.nextInt(TABLES.size())), events);
      }
      if (kind == 2 && !next.rows.get(table).isEmpty()) {
        next.rows.get(table).remove(0);
        events.add(new Statement.Write(table::equals, "it was not logged"));
      }
    }
    int number = binlog.size() + 1;
    binlog.add(
        new Transaction(
            gtids
                ? new Change.Begin(UUID, number, 0)
                : new Change.Begin(Coordinates.origin(UUID), coordinate(number), 0),
            events));
    states.add(next);
    visible = Math.max(visible, number - random.nextInt(3));
  }

  private void change(State state, TableName table, List<Object> events) {
    List<List<Integer>> rows = state.rows.get(table);
    List<Integer> before =
        rows.isEmpty() || random.nextInt(5) < 2 ? null : rows.get(random.nextInt(rows.size()));
    List<Integer> after = null;
    if (before == null || random.nextInt(3) > 0) {
      after =
          new ArrayList<>(
              Collections.nCopies(
                  state.widths.get(table), table.equals(KEYLESS) ? 0 : nextValue++));
      int id = before != null && random.nextInt(4) > 0 ? before.get(0) : random.nextInt(KEYS);
      after.set(0, id);
      if (table.equals(CHILD)) {
        after.set(1, random.nextInt(KEYS));
      }
      if (!table.equals(KEYLESS)
          && rows.stream().anyMatch(row -> row.get(0) == id && !row.equals(before))) {
        return;
      }
    }
    rows.remove(before);
    if (after != null) {
      rows.add(after);
    } else if (table.equals(KEYED)) {
      state.rows.get(CHILD).removeIf(row -> row.get(1).equals(before.get(0)));
    }
    events.add(new Row(table, before, after));
  }

  @Override
  public long head() {
    return coordinate(binlog.size());
  }

  @Override
  public List<TableName> tables() {
    return TABLES;
  }

  @Override
  public OptionalLong estimateRows(TableName table) {
    return OptionalLong.of(rows(table, visible).size());
  }

  @Override
  public Description describe(TableName table) {
    State state = states.get(binlog.size());
    return new Description(
        new Lineage(
            table.equals(CHILD)
                ? List.of(definition(CHILD, state), definition(KEYED, state))
                : List.of(definition(table, state))),
        head());
  }

  @Override
  public Description audit(TableDef table) {
    return describe(table.name());
  }

  @Override
  public Optional<List<String>> split(TableDef table, KeyRange range, int rows) {
    List<Integer> ids =
        select(table.name(), range, visible).stream().map(row -> row.get(0)).sorted().toList();
    return ids.size() > rows
        ? Optional.of(List.of(ids.get(rows - 1).toString()))
        : Optional.empty();
  }

  @Override
  public Rows read(RowMapping mapping, KeyRange range, Position streamed) {
    Rows rows = rows(mapping, select(mapping.table().name(), range, await(streamed)), true);
    if (random.nextInt(4) == 0 && binlog.size() < Schedule.TRANSACTIONS) {
      write(); // Between the read and the look at the binlog's end.
    }
    return rows;
  }

  @Override
  public View open(
      TableName table, Function<TableDef, RowMapping> mappings, Position streamed, boolean lock) {
    Description description = describe(table);
    // Its metadata lock has waited for any schema change.
    while (!states.get(visible).widths.equals(states.get(binlog.size()).widths)
        || hasTruncate(visible)) {
      visible++;
    }
    int proven = await(streamed);
    visible += random.nextInt(binlog.size() - visible + 1);
    Deque<List<Integer>> left = new ArrayDeque<>(states.get(visible).rows.get(table));
    return new View() {
      @Override
      public Description description() {
        return description;
      }

      @Override
      public boolean has(Change.Begin transaction, long coordinate) {
        return coordinate < coordinate(proven);
      }

      @Override
      public Rows next(RowMapping mapping) {
        List<List<Integer>> some =
            Stream.generate(left::poll).limit(Math.min(3, left.size())).toList();
        return rows(mapping, some, left.isEmpty());
      }

      @Override
      public void close() {}
    };
  }

  private boolean hasTruncate(int from) {
    return binlog.subList(from, binlog.size()).stream()
        .flatMap(t -> t.events.stream())
        .anyMatch(Statement.Truncate.class::isInstance);
  }

  private int await(Position streamed) {
    visible = Math.max(visible, (int) Coordinates.offset(streamed.last(Coordinates.origin(UUID))));
    return visible;
  }

  private List<List<Integer>> select(TableName table, KeyRange range, int transactions) {
    int after = range.after().isEmpty() ? -1 : Integer.parseInt(range.after().get(0));
    int through = range.through().isEmpty() ? KEYS : Integer.parseInt(range.through().get(0));
    return states.get(transactions).rows.get(table).stream()
        .filter(row -> row.get(0) > after && row.get(0) <= through)
        .toList();
  }

  private static Rows rows(RowMapping mapping, List<List<Integer>> rows, boolean complete) {
    return new Rows(
        rows.stream()
            .map(row -> Arrays.copyOf(row.toArray(), mapping.shape().columns().size()))
            .toList(),
        0,
        complete);
  }

  private static TableDef definition(TableName table, State state) {
    int width = state.widths.get(table);
    return new TableDef(
        table,
        IntStream.range(0, width)
            .mapToObj(i ->
                new ColumnDef(
                    i + 1, "c" + i, ColumnType.of(Kind.INT), i > 0, ColumnDef.Role.PLAIN, ""))
            .toList(),
        width,
        table.equals(KEYLESS)
            ? Key.NONE
            : new Key(Key.PRIMARY, List.of("c0"), List.of(false), false),
        table.equals(CHILD)
            ? List.of(
                new ForeignKey(
                    "fk",
                    List.of("c1"),
                    KEYED,
                    List.of("c0"),
                    ForeignKey.Action.CASCADE,
                    ForeignKey.Action.NONE))
            : List.of(),
        new TableDef.Options("innodb", "utf8mb4", ""));
  }

  private record Row(TableName table, List<Integer> before, List<Integer> after)
      implements RowEvent {
    @Override
    public RowEvent.Kind kind() {
      return before == null
          ? RowEvent.Kind.INSERT
          : after == null ? RowEvent.Kind.DELETE : RowEvent.Kind.UPDATE;
    }

    @Override
    public boolean cascades() {
      return true;
    }

    @Override
    public boolean mayChange(BitSet columns) {
      return true;
    }

    @Override
    public void read(TableDef definition, BitSet inBefore, BitSet inAfter, Visitor visitor) {
      assertThat(before == null ? after : before)
          .as("a row read under its own definition")
          .hasSameSizeAs(definition.columns());
      visitor.visit(cells(before, inBefore), cells(after, inAfter));
    }

    private static Object[] cells(List<Integer> row, BitSet wanted) {
      return row == null
          ? new Object[0]
          : IntStream.range(0, row.size())
              .mapToObj(i -> wanted.get(i) ? row.get(i) : null)
              .toArray();
    }
  }
}
