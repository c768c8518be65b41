/** The main class of the sandbox's Connect worker. */
@NullMarked
package io.tidewater.worker;

import org.jspecify.annotations.NullMarked;
