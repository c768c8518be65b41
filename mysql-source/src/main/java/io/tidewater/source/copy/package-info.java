/** Reading a table's existing rows beside the stream. */
@NullMarked
package io.tidewater.source.copy;

import org.jspecify.annotations.NullMarked;
