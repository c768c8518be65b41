package io.tidewater.format;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Positions as people read them. */
public final class PositionText {
  private PositionText() {}

  /** The GTID set, if there is one, and then the place in each server's binlog. */
  public static String of(Position position) {
    Stream<String> places =
        position.bounds().keySet().stream()
            .filter(origin -> origin.startsWith(FileOrigin.PREFIX))
            .map(origin ->
                "file %s offset %s on %s"
                    .formatted(
                        FileOrigin.file(position.last(origin)),
                        FileOrigin.offset(position.last(origin)),
                        origin.substring(FileOrigin.PREFIX.length())));
    return Stream.concat(Stream.of(gtidSet(position)), places)
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining("; "));
  }

  /** As MySQL reads it. Leaves out what is not a GTID. */
  public static String gtidSet(Position position) {
    return position.bounds().entrySet().stream()
        .filter(origin -> !origin.getKey().startsWith(FileOrigin.PREFIX))
        .map(origin -> origin.getKey() + intervals(origin.getValue()))
        .collect(Collectors.joining(","));
  }

  private static String intervals(List<Long> bounds) {
    return Lists.partition(bounds, 2).stream()
        .map(ends -> ":" + ends.get(0) + "-" + ends.get(1))
        .collect(Collectors.joining());
  }
}
