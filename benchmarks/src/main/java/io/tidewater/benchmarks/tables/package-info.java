/** The tables that are measured, and the writes that fill and change them. */
@NullMarked
package io.tidewater.benchmarks.tables;

import org.jspecify.annotations.NullMarked;
