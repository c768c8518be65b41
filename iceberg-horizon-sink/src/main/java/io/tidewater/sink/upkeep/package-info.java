/** Compaction, the expiry of snapshots, and the removal of abandoned files. */
@NullMarked
package io.tidewater.sink.upkeep;

import org.jspecify.annotations.NullMarked;
