/**
 * The {@code debezium} format: one standard envelope a row, with the rest of each batch in headers.
 */
@NullMarked
package io.tidewater.format.rows;

import org.jspecify.annotations.NullMarked;
