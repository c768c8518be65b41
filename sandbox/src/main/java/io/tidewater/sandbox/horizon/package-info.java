/** A strict double of Snowflake Horizon, as a filter in front of Iceberg's own REST server. */
@NullMarked
package io.tidewater.sandbox.horizon;

import org.jspecify.annotations.NullMarked;
