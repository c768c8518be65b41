/** Connect's records as the sink gets them, and the reader of the source's own in both formats. */
@NullMarked
package io.tidewater.sink.records;

import org.jspecify.annotations.NullMarked;
