/** A real MySQL server, and sessions on it. */
@NullMarked
package io.tidewater.sandbox.mysql;

import org.jspecify.annotations.NullMarked;
