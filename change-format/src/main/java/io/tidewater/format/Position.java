package io.tidewater.format;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A set of transactions, as ranges of numbers by origin. An origin is the part of a GTID before its
 * number, or stands for the binlog files of one server. Mutable.
 */
public final class Position {
  private final Map<String, RangeSet<Long>> ranges = new HashMap<>();

  /** The inverse of {@link #bounds}. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Position of(Map<String, List<Long>> bounds) {
    Position position = new Position();
    bounds.forEach((origin, pairs) -> {
      for (int i = 0; i < pairs.size(); i += 2) {
        position.add(origin, pairs.get(i), pairs.get(i + 1));
      }
    });
    return position;
  }

  /** For each origin, the first and the last number of each range. */
  @JsonValue
  public Map<String, List<Long>> bounds() {
    Map<String, List<Long>> bounds = new TreeMap<>();
    ranges.forEach((origin, set) ->
        bounds.put(
            origin,
            set.asRanges().stream()
                .flatMap(range -> Stream.of(range.lowerEndpoint(), range.upperEndpoint() - 1))
                .toList()));
    return bounds;
  }

  public void add(String origin, long first, long last) {
    rangesOf(origin).add(Range.closedOpen(first, last + 1));
  }

  public void addAll(Position other) {
    other.ranges.forEach((origin, set) -> rangesOf(origin).addAll(set));
  }

  public boolean contains(String origin, long number) {
    RangeSet<Long> set = ranges.get(origin);
    return set != null && set.contains(number);
  }

  public boolean containsAll(Position other) {
    return other.ranges.entrySet().stream()
        .allMatch(entry -> {
          RangeSet<Long> set = ranges.get(entry.getKey());
          return set != null && set.enclosesAll(entry.getValue());
        });
  }

  /** The highest number of an origin, or 0. */
  public long last(String origin) {
    RangeSet<Long> set = ranges.get(origin);
    return set == null ? 0 : set.span().upperEndpoint() - 1;
  }

  public Position copy() {
    Position copy = new Position();
    copy.addAll(this);
    return copy;
  }

  private RangeSet<Long> rangesOf(String origin) {
    return ranges.computeIfAbsent(origin, unused -> TreeRangeSet.create());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Position position && ranges.equals(position.ranges);
  }

  @Override
  public int hashCode() {
    return ranges.hashCode();
  }

  @Override
  public String toString() {
    return bounds().toString();
  }
}
