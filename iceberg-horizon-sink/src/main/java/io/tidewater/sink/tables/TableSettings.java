package io.tidewater.sink.tables;

import io.tidewater.sink.layout.Form;
import java.util.List;
import java.util.Map;

/**
 * The settings of one table.
 *
 * @param properties those that every commit keeps up
 * @param idColumns for a stock connector's topic, the key in place of the record's
 * @param variants whether such a topic's JSON is stored as variant
 */
public record TableSettings(
    Form form,
    Terms partitionBy,
    Terms sortBy,
    Map<String, String> createProperties,
    Map<String, String> properties,
    Upkeep upkeep,
    List<String> idColumns,
    boolean variants) {
  /**
   * The upkeep that the sink does.
   *
   * @param deletes it also expires snapshots and removes files, which is left to Horizon
   * @param snapshots how many of the newest it keeps
   */
  public record Upkeep(boolean compacts, boolean deletes, int snapshots) {}
}
