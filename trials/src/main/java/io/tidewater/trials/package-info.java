/** Tests that are run by hand, because they take long or need a Snowflake account. */
@NullMarked
package io.tidewater.trials;

import org.jspecify.annotations.NullMarked;
