/** The sink's settings. */
@NullMarked
package io.tidewater.sink.config;

import org.jspecify.annotations.NullMarked;
