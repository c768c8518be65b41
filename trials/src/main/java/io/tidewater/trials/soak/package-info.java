/** Transfers between accounts under seeded random faults, with every snapshot checked. */
@NullMarked
package io.tidewater.trials.soak;

import org.jspecify.annotations.NullMarked;
