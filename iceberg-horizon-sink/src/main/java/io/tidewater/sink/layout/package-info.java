/** How a table's shape lies in an Iceberg schema. */
@NullMarked
package io.tidewater.sink.layout;

import org.jspecify.annotations.NullMarked;
