/** Times the copy and the change stream from MySQL to a committed Iceberg snapshot. */
@NullMarked
package io.tidewater.benchmarks;

import org.jspecify.annotations.NullMarked;
