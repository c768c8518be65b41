/** A table's files in object storage, under credentials that expire. */
@NullMarked
package io.tidewater.sink.storage;

import org.jspecify.annotations.NullMarked;
