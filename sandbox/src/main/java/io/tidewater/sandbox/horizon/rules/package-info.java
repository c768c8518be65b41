/** What Horizon refuses or changes, where a plain Iceberg catalog would not. */
@NullMarked
package io.tidewater.sandbox.horizon.rules;

import org.jspecify.annotations.NullMarked;
