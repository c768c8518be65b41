/** Asks a real Horizon what its documentation leaves open. */
@NullMarked
package io.tidewater.trials.live;

import org.jspecify.annotations.NullMarked;
