/** One database replicated by its own pair of connectors. */
@NullMarked
package io.tidewater.sandbox.pipeline;

import org.jspecify.annotations.NullMarked;
