package io.tidewater.source.capture;

import io.tidewater.format.TableName;
import io.tidewater.source.value.TypeOptions;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;

/**
 * What to capture, and how.
 *
 * @param recopies by the text of each entry of {@code recopy.tables}, the tables that it names
 * @param repairInterval the least pause between two copies that repair a table
 * @param wholeBefore updates and deletes have all of the old row, and not just its key
 */
public record CaptureSettings(
    Predicate<TableName> included,
    TypeOptions types,
    Map<String, Predicate<TableName>> recopies,
    Duration repairInterval,
    boolean wholeBefore) {}
