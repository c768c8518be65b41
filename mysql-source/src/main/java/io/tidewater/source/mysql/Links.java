package io.tidewater.source.mysql;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import io.tidewater.format.ReplicationException;
import io.tidewater.source.copy.Database;
import io.tidewater.source.debezium.DebeziumSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A pool of connections to one and the same server, and the meaning of its errors. */
final class Links implements AutoCloseable {
  interface Work<T> {
    T with(Link link) throws SQLException;
  }

  private static final Set<Integer> LOCK_ERRORS = Set.of(1205, 1213);
  private static final Set<Integer> PRIVILEGE_ERRORS = Set.of(1044, 1142, 1143, 1227);

  private final DebeziumSettings settings;
  private final Deque<Link> idle = new ConcurrentLinkedDeque<>();
  private final Set<Link> all = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable String> serverUuid = new AtomicReference<>();
  private final Watchdog watchdog = new Watchdog(this);
  private volatile boolean closed;

  Links(DebeziumSettings settings) {
    this.settings = settings;
  }

  /** Runs work on a connection, which is given up if the work fails. */
  <T> T use(Object subject, Work<T> work) {
    return keep(
        subject,
        link -> {
          T result = work.with(link);
          release(link);
          return result;
        });
  }

  /** As {@link #use}, but after a success the work owns the connection. */
  <T> T keep(Object subject, Work<T> work) {
    Link link = null;
    try {
      link = take();
      T result = work.with(link);
      link = null;
      return result;
    } catch (SQLException e) {
      throw failure(subject, e);
    } finally {
      if (link != null) {
        discard(link);
      }
    }
  }

  void release(Link link) {
    idle.push(link);
  }

  void discard(Link link) {
    all.remove(link);
    link.close();
  }

  RuntimeException failure(Object subject, SQLException e) {
    if (LOCK_ERRORS.contains(e.getErrorCode())) {
      return new Database.Busy("it is locked by another session");
    }
    if (isDenial(e)) {
      return new ReplicationException(
          subject,
          String.valueOf(e.getMessage()),
          "Grant the source's user SELECT, and for the binlog REPLICATION SLAVE and REPLICATION"
              + " CLIENT");
    }
    String state = Strings.nullToEmpty(e.getSQLState());
    if (state.startsWith("08")) {
      return new IllegalStateException(
          "Cannot reach MySQL at "
              + settings.address()
              + ": "
              + Throwables.getRootCause(e).getMessage(),
          e);
    }
    // The message of an error in a query may quote values.
    IllegalStateException failure =
        new IllegalStateException(
            "Cannot read " + subject + ": MySQL error " + e.getErrorCode() + " (" + state + ")");
    failure.setStackTrace(e.getStackTrace());
    return failure;
  }

  /** Whether a lock or the connection is at fault, and not the statement. */
  static boolean isPassing(SQLException e) {
    return LOCK_ERRORS.contains(e.getErrorCode())
        || Strings.nullToEmpty(e.getSQLState()).matches("08.*|70100");
  }

  static boolean isDenial(SQLException e) {
    return PRIVILEGE_ERRORS.contains(e.getErrorCode());
  }

  private Link take() throws SQLException {
    for (Link link; (link = idle.poll()) != null; discard(link)) {
      if (link.revive()) {
        return link;
      }
    }
    Link link = new Link(connect(), watchdog);
    all.add(link);
    String uuid = link.value("SELECT @@server_uuid");
    serverUuid.compareAndSet(null, uuid);
    if (closed || !uuid.equals(serverUuid.get())) {
      discard(link);
      throw new IllegalStateException(
          closed
              ? "The source is stopping"
              : "The address " + settings.address() + " now leads to another server");
    }
    return link;
  }

  private Connection connect() {
    try {
      return settings.connect();
    } catch (SQLException e) {
      throw ConnectFailure.explain(settings, e);
    }
  }

  @Override
  public void close() {
    closed = true;
    watchdog.close();
    for (Link link; (link = idle.poll()) != null; ) {
      link.closeIdle();
    }
    all.forEach(this::discard);
  }
}
