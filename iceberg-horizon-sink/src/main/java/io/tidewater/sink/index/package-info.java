/** The key index: sorted runs of key hashes and row references, off the heap. */
@NullMarked
package io.tidewater.sink.index;

import org.jspecify.annotations.NullMarked;
