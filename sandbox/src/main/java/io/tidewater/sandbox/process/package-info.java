/** Finding, installing, starting and waiting for other programs. */
@NullMarked
package io.tidewater.sandbox.process;

import org.jspecify.annotations.NullMarked;
