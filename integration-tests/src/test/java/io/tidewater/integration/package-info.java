/** Tests of both plugins on real servers. */
@NullMarked
package io.tidewater.integration;

import org.jspecify.annotations.NullMarked;
