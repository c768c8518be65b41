/**
 * Connect's records on their way to a table's writer: the source's own in both formats, and those
 * of a stock connector.
 */
@NullMarked
package io.tidewater.sink.records;

import org.jspecify.annotations.NullMarked;
