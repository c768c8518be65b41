package io.tidewater.format;

import java.util.List;

/**
 * Changes to one table, in order.
 *
 * @param position if the batch closes a unit, the transactions that the table then reflects
 */
public record Batch(TableShape shape, Position position, List<Change> changes) {}
