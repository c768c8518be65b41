package io.tidewater.source.journal;

import io.tidewater.format.Position;
import io.tidewater.format.ReplicationException;
import io.tidewater.source.binlog.Coordinates;
import io.tidewater.source.binlog.Gtids;
import io.tidewater.source.binlog.Landmark;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides where a run starts, and writes that down. */
public final class Resume {
  private static final Logger LOG = LoggerFactory.getLogger(Resume.class);
  private static final String RESET = "stop the source and reset its offsets";

  private Resume() {}

  /**
   * Returns the checkpoint to start from, under a new epoch.
   *
   * @param servers asks the server, giving it a moment to commit the transactions passed. Null if
   *     no binlog is to be read
   */
  public static Checkpoint start(
      History history,
      @Nullable Checkpoint offset,
      @Nullable Function<Position, Server> servers,
      boolean stopIfPurged,
      Instant now) {
    Checkpoint lastRun = history.lastRun().orElse(null);
    // A stale task can store its offset late, past records that the sink dropped as outdated.
    Checkpoint from =
        offset != null && lastRun != null && offset.epoch() < lastRun.epoch() ? lastRun : offset;
    long epoch =
        Math.max(
            now.toEpochMilli(),
            1 + Math.max(from == null ? 0 : from.epoch(), lastRun == null ? 0 : lastRun.epoch()));
    Position sent = new Position();
    Checkpoint start;
    if (from == null || from.server().isEmpty() || servers == null) {
      Checkpoint unplaced =
          new Checkpoint(
              from == null ? UUID.randomUUID().toString() : from.stream(),
              epoch,
              "",
              0,
              false,
              new Position(),
              from == null ? List.of() : from.tables(),
              Map.of(),
              from != null ? from.recopies() : lastRun == null ? List.of() : lastRun.recopies());
      start =
          servers == null
              ? unplaced
              : atHead(unplaced, epoch, servers.apply(sent), "it is new to the binlog");
    } else {
      sent = history.sent(from.stream());
      sent.addAll(from.position());
      start = resume(from, epoch, sent, servers.apply(sent), stopIfPurged);
    }
    history.run(start);
    history.flush(start.stream(), sent);
    return start;
  }

  /** Stops unless the server still has, or has purged, the last commit that the stream passed. */
  public static void checkLandmark(History history, Checkpoint start, Predicate<Landmark> stands) {
    if (history
        .landmark(start.stream())
        .filter(landmark -> landmark.server().equals(start.server()) && !stands.test(landmark))
        .isPresent()) {
      throw lacking(
          start.server(), ", and has others in their place, as after a restore from a backup");
    }
  }

  private static ReplicationException lacking(String server, String detail) {
    return new ReplicationException(
        "from server " + server,
        "it lacks transactions that were already sent" + detail,
        "Connect to a server that has them. To accept this one's data with new copies of all"
            + " tables, "
            + RESET);
  }

  private static Checkpoint resume(
      Checkpoint from, long epoch, Position sent, Server server, boolean stopIfPurged) {
    boolean byGtid = from.byGtid() && server.gtidMode();
    long furthest = sent.last(Coordinates.origin(server.uuid()));
    // A server gives the GTIDs that it has lost to new transactions, so its set proves too little.
    boolean whole =
        byGtid
            ? server.executed().containsAll(Gtids.parse(Gtids.text(sent)))
                && !server.hasLost(furthest)
            : server.uuid().equals(from.server())
                && (server.fileOf(furthest).isPresent() || server.hasPurged(furthest));
    if (!whole) {
      throw lacking(
          server.uuid(), byGtid ? "" : ", or without GTIDs is not the server that they came from");
    }
    if (byGtid
        ? from.position().containsAll(server.purged())
        : !server.hasPurged(from.coordinate())) {
      long coordinate = server.uuid().equals(from.server()) ? from.coordinate() : 0;
      return new Checkpoint(
          from.stream(),
          epoch,
          server.uuid(),
          coordinate,
          byGtid,
          from.position(),
          from.tables(),
          from.prepared(),
          from.recopies());
    }
    String reason = "the server has purged binlog files that were not yet read";
    if (stopIfPurged) {
      throw new ReplicationException(
          "from server " + server.uuid(),
          reason,
          "Restore those files, or set binlog.purged.action to recopy");
    }
    LOG.warn(
        "Copying all tables again, because {}. A longer binlog_expire_logs_seconds prevents this.",
        reason);
    return atHead(from, epoch, server, reason);
  }

  private static Checkpoint atHead(Checkpoint from, long epoch, Server server, String reason) {
    Position position = from.position().copy();
    position.add(Coordinates.origin(server.uuid()), 0, server.head());
    if (server.gtidMode()) {
      position.addAll(server.executed());
    }
    List<Checkpoint.Table> tables =
        from.tables().stream()
            .map(table ->
                new Checkpoint.Table(
                    table.name(), table.last(), null, reason, table.requested(), table.polled()))
            .toList();
    return new Checkpoint(
        from.stream(),
        epoch,
        server.uuid(),
        server.head(),
        server.gtidMode(),
        position,
        tables,
        Map.of(),
        from.recopies());
  }
}
