/** Tables, views and queries that are read on a schedule, with no binlog. */
@NullMarked
package io.tidewater.source.poll;

import org.jspecify.annotations.NullMarked;
