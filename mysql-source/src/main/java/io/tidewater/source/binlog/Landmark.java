package io.tidewater.source.binlog;

/**
 * A commit event in one server's binlog. A server that went back in time, by a power cut or a
 * restored disk, gives the same GTIDs and offsets to other transactions, but hardly the same XID.
 *
 * @param coordinate where the event starts
 */
public record Landmark(String server, long coordinate, long xid) {
  /** Whether a binlog that has this commit must have the other too. */
  public boolean covers(Landmark other) {
    return server.equals(other.server) && coordinate >= other.coordinate;
  }
}
