package io.tidewater.source.binlog;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Splitter;
import io.tidewater.format.Spool;
import io.tidewater.format.TableName;
import io.tidewater.source.ddl.Statement;
import io.tidewater.source.value.Charsets;
import io.tidewater.source.value.Numbers;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the events inside a transaction. Those of an XA transaction are logged when it is
 * prepared, so they wait in a spool for its commit.
 */
public final class TransactionDecoder implements AutoCloseable {
  enum Outcome {
    GOES_ON,
    ENDS,
    UNKNOWN
  }

  private static final int MAX_TABLE_MAPS = 10_000;

  private final BinlogListener listener;
  private final Charsets charsets;
  private final UnaryOperator<String> names;
  private final Path spoolDirectory;
  private final Map<Long, TableMap> maps = new HashMap<>();
  private final Map<String, Spool> prepared = new HashMap<>();
  private final Set<TableName> touched = new HashSet<>();
  private boolean hasStatements;
  private boolean explicit;
  private String xid = "";
  private @Nullable Spool spool;

  /** The operator folds the case of database and table names as the server does. */
  public TransactionDecoder(
      BinlogListener listener,
      Charsets charsets,
      UnaryOperator<String> names,
      Path spoolDirectory) {
    this.listener = listener;
    this.charsets = charsets;
    this.names = names;
    this.spoolDirectory = spoolDirectory;
  }

  void begin() {
    explicit = false;
    hasStatements = false;
    touched.clear();
    if (maps.size() > MAX_TABLE_MAPS) {
      maps.clear();
    }
  }

  Outcome accept(Event event) {
    switch (event.type()) {
      case EventType.XID -> explicit = false;
      case EventType.XA_PREPARE -> prepare(event.body().get() != 0);
      case EventType.QUERY, EventType.EXECUTE_LOAD_QUERY -> query(event);
      case EventType.INCIDENT ->
          listener.statement(
              new Statement.Opaque(table -> true, "the server logged that it lost events"));
      default -> {
        return content(event) ? Outcome.GOES_ON : Outcome.UNKNOWN;
      }
    }
    return explicit ? Outcome.GOES_ON : Outcome.ENDS;
  }

  /** Returns whether the event is understood. */
  private boolean content(Event event) {
    switch (event.type()) {
      case EventType.TABLE_MAP -> {
        ByteBuffer in = event.body();
        long id = Numbers.littleEndian(in, 6);
        TableMap map = maps.get(id);
        if (map == null || !map.isSame(in)) {
          map = new TableMap(in, names, charsets);
          maps.put(id, map);
        }
        touched.add(map.table());
        spooled(event);
      }
      case EventType.WRITE_ROWS_V1, EventType.WRITE_ROWS -> {
        return rows(event, RowEvent.Kind.INSERT);
      }
      case EventType.UPDATE_ROWS_V1, EventType.UPDATE_ROWS, EventType.PARTIAL_UPDATE_ROWS -> {
        return rows(event, RowEvent.Kind.UPDATE);
      }
      case EventType.DELETE_ROWS_V1, EventType.DELETE_ROWS -> {
        return rows(event, RowEvent.Kind.DELETE);
      }
      case EventType.INTVAR,
          EventType.RAND,
          EventType.USER_VAR,
          EventType.BEGIN_LOAD_QUERY,
          EventType.APPEND_BLOCK,
          EventType.DELETE_FILE,
          EventType.ROWS_QUERY,
          EventType.TRANSACTION_CONTEXT,
          EventType.VIEW_CHANGE -> {}
      default -> {
        return event.isIgnorable();
      }
    }
    return true;
  }

  private boolean rows(Event event, RowEvent.Kind kind) {
    if (spooled(event)) {
      return true;
    }
    ByteBuffer in = event.body();
    TableMap map = maps.get(Numbers.littleEndian(in, 6));
    if (map != null) {
      listener.rows(
          new RowImages(
              map,
              kind,
              event.type() >= EventType.WRITE_ROWS,
              event.type() == EventType.PARTIAL_UPDATE_ROWS,
              in));
    }
    return map != null;
  }

  private void query(Event event) {
    Query query =
        new Query(event.body(), event.flags(), event.type() == EventType.EXECUTE_LOAD_QUERY);
    if (query.isBegin()) {
      explicit = true;
      return;
    }
    String text = query.start();
    if (text.equals("COMMIT")) {
      explicit = false;
    } else if (text.startsWith("XA ")) {
      xa(Splitter.on(' ').splitToList(text));
    } else if (spooled(event)) {
      hasStatements = true;
    } else if (text.equals("ROLLBACK") || text.startsWith("ROLLBACK TO ")) {
      // Logged only beside a write to a table that cannot roll back. Some rows stand, some do not.
      listener.statement(
          new Statement.Write(
              Set.copyOf(touched)::contains, "a transaction was rolled back in part"));
      explicit = !text.equals("ROLLBACK");
    } else {
      listener.statement(query.parse(charsets, names));
    }
  }

  private void xa(List<String> words) {
    xid = words.get(2);
    if (words.get(1).equals("START")) {
      explicit = true;
      spool = new Spool(spoolDirectory);
    } else if (!words.get(1).equals("END")) {
      // ONE PHASE may also be logged as a statement, in the transaction that it ends.
      Spool events = spool != null ? spool : prepared.remove(xid);
      Set<TableName> tables = listener.decided(xid);
      boolean commits = words.get(1).equals("COMMIT");
      spool = null;
      if (events != null) {
        finish(events, commits);
      } else if (commits) {
        listener.statement(
            new Statement.Write(
                table -> tables.isEmpty() || tables.contains(table),
                "an XA transaction was prepared before this run of the source"));
      }
      explicit = false;
    }
  }

  private void prepare(boolean onePhase) {
    Spool events = spool == null ? new Spool(spoolDirectory) : spool;
    spool = null;
    if (onePhase) {
      finish(events, true);
    } else {
      prepared.put(xid, events);
      listener.prepared(xid, hasStatements ? Set.of() : Set.copyOf(touched));
    }
    explicit = false;
  }

  private void finish(Spool events, boolean commits) {
    try (events) {
      if (commits) {
        events.forEach(bytes ->
            checkState(
                accept(new Event(bytes, bytes.length)) != Outcome.UNKNOWN,
                "Cannot replay an XA transaction"));
      }
    }
  }

  private boolean spooled(Event event) {
    if (spool != null) {
      spool.add(Arrays.copyOf(event.bytes(), event.length()));
    }
    return spool != null;
  }

  @Override
  public void close() {
    prepared.values().forEach(Spool::close);
    if (spool != null) {
      spool.close();
    }
  }
}
