/** The sandbox and demo commands. */
@NullMarked
package io.tidewater.sandbox.command;

import org.jspecify.annotations.NullMarked;
