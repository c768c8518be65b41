/** Writes Parquet files as an engine other than the sink would. */
@NullMarked
package io.tidewater.trials.files;

import org.jspecify.annotations.NullMarked;
