/** The source's settings. */
@NullMarked
package io.tidewater.source.config;

import org.jspecify.annotations.NullMarked;
