package io.tidewater.source.journal;

import io.tidewater.format.Position;
import io.tidewater.source.binlog.Coordinates;
import java.util.Map;
import java.util.Optional;

/**
 * What a server says of itself and of its binlog.
 *
 * @param files by name, the coordinate of the end of each binlog file
 */
public record Server(
    String uuid,
    boolean gtidMode,
    Position executed,
    Position purged,
    long head,
    Map<String, Long> files) {
  /** The name of the file that holds a coordinate. */
  public Optional<String> fileOf(long coordinate) {
    return fileNumbered(coordinate).filter(file -> coordinate <= files.getOrDefault(file, 0L));
  }

  /** The name of the file with a coordinate's number, however short it is. */
  public Optional<String> fileNumbered(long coordinate) {
    return files.entrySet().stream()
        .filter(file -> Coordinates.file(file.getValue()) == Coordinates.file(coordinate))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** Whether a file ends before a coordinate in it, as after a power cut. */
  boolean hasLost(long coordinate) {
    return fileNumbered(coordinate).isPresent() && fileOf(coordinate).isEmpty();
  }

  boolean hasPurged(long coordinate) {
    return files.values().stream()
        .allMatch(end -> Coordinates.file(end) > Coordinates.file(coordinate));
  }
}
