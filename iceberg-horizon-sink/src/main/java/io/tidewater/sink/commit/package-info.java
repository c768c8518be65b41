/** The Iceberg side of a commit: one request, against the metadata that was checked. */
@NullMarked
package io.tidewater.sink.commit;

import org.jspecify.annotations.NullMarked;
