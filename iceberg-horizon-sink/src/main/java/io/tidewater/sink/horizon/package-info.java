/** What is particular to Snowflake Horizon: addresses, logins, and what its refusals mean. */
@NullMarked
package io.tidewater.sink.horizon;

import org.jspecify.annotations.NullMarked;
