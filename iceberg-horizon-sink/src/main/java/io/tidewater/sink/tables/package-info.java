/**
 * The settings that each table can have of its own: name, columns, partitions, order and upkeep.
 */
@NullMarked
package io.tidewater.sink.tables;

import org.jspecify.annotations.NullMarked;
