/** The {@code debezium} format: batches as one standard envelope a row. */
@NullMarked
package io.tidewater.source.rows;

import org.jspecify.annotations.NullMarked;
