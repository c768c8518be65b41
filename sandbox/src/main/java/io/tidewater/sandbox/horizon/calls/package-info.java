/**
 * Calls to the double and its storage: what they ask, their replies, their log and their faults.
 */
@NullMarked
package io.tidewater.sandbox.horizon.calls;

import org.jspecify.annotations.NullMarked;
