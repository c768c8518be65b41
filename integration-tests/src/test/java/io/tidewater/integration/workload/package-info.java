/** Seeded random tables, values and statements. */
@NullMarked
package io.tidewater.integration.workload;

import org.jspecify.annotations.NullMarked;
