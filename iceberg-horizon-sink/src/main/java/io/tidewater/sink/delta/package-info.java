/** From a table's uncommitted changes to the data files and position deletes that express them. */
@NullMarked
package io.tidewater.sink.delta;

import org.jspecify.annotations.NullMarked;
