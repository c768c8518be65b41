/** Vended S3 credentials, and the gateway that makes them expire. */
@NullMarked
package io.tidewater.sandbox.horizon.storage;

import org.jspecify.annotations.NullMarked;
