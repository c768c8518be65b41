package io.tidewater.sandbox.mysql;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Teaches MySQL a time zone from Java's rules, as a new server knows none by name. */
final class NamedZone {
  private NamedZone() {}

  /**
   * Statements that load the zone, for the range of TIMESTAMP, and make it the server's default.
   */
  static String asDefault(ZoneId zone) {
    ZoneRules rules = zone.getRules();
    Map<ZoneOffset, Integer> types = new LinkedHashMap<>();
    List<String> typeRows = new ArrayList<>();
    List<String> transitionRows = new ArrayList<>();
    for (Instant at = Instant.EPOCH;
        at.getEpochSecond() <= Integer.MAX_VALUE;
        at = rules.nextTransition(at).getInstant()) {
      ZoneOffset offset = rules.getOffset(at);
      if (types.putIfAbsent(offset, types.size()) == null) {
        typeRows.add(
            "(1, %s, %s, %s, '')"
                .formatted(
                    types.get(offset), offset.getTotalSeconds(), rules.isDaylightSavings(at)));
      }
      transitionRows.add("(1, %s, %s)".formatted(at.getEpochSecond(), types.get(offset)));
    }
    return """
    INSERT INTO mysql.time_zone VALUES (1, 'N');
    INSERT INTO mysql.time_zone_name VALUES ('%1$s', 1);
    INSERT INTO mysql.time_zone_transition_type VALUES %2$s;
    INSERT INTO mysql.time_zone_transition VALUES %3$s;
    SET PERSIST time_zone = '%1$s'
    """
        .formatted(zone.getId(), String.join(", ", typeRows), String.join(", ", transitionRows));
  }
}
