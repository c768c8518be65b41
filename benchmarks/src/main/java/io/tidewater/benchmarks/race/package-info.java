/** Tidewater beside the stock stack, on the same rows in the same sandbox. */
@NullMarked
package io.tidewater.benchmarks.race;

import org.jspecify.annotations.NullMarked;
