/** The life of each captured table: copied, streamed, altered, repaired. Knows no server. */
@NullMarked
package io.tidewater.source.capture;

import org.jspecify.annotations.NullMarked;
