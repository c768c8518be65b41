package io.tidewater.source.binlog;

import io.tidewater.format.ReplicationException;

/** A place in one server's binlog as a long: the number of the file, and the offset in it. */
public final class Coordinates {
  private static final int OFFSET_BITS = 40;
  private static final String FILE_ORIGIN = "file@";

  private Coordinates() {}

  public static long of(String file, long offset) {
    long number = Long.parseLong(file.substring(file.lastIndexOf('.') + 1));
    if (number >= 1L << (Long.SIZE - 1 - OFFSET_BITS)) {
      throw new ReplicationException(
          "from " + file,
          "binlog files are numbered above 8,388,607",
          "Renumber them with RESET BINARY LOGS AND GTIDS");
    }
    return number << OFFSET_BITS | offset;
  }

  public static long file(long coordinate) {
    return coordinate >>> OFFSET_BITS;
  }

  public static long offset(long coordinate) {
    return coordinate & ((1L << OFFSET_BITS) - 1);
  }

  /** The origin, in a {@link Position}, whose numbers are a server's coordinates. */
  public static String origin(String serverUuid) {
    return FILE_ORIGIN + serverUuid;
  }

  public static boolean isOrigin(String origin) {
    return origin.startsWith(FILE_ORIGIN);
  }
}
