/** The topics of a stock Debezium connector, on their way to a table's store. */
@NullMarked
package io.tidewater.sink.stock;

import org.jspecify.annotations.NullMarked;
