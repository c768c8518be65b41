/** Tidewater alone: freshness, and scale in bounded memory. */
@NullMarked
package io.tidewater.benchmarks.limits;

import org.jspecify.annotations.NullMarked;
