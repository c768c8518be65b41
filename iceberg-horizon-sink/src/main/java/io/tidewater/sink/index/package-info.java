/**
 * The key index: sorted runs of key hashes and row references, off the heap. Other scratch files
 * too.
 */
@NullMarked
package io.tidewater.sink.index;

import org.jspecify.annotations.NullMarked;
