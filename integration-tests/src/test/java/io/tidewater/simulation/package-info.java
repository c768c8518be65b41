/**
 * The source's and the sink's logic under seeded schedules of faults, with no server and no thread.
 */
@NullMarked
package io.tidewater.simulation;

import org.jspecify.annotations.NullMarked;
