/** The main class of the Spark JVM that the integration tests start. */
@NullMarked
package io.tidewater.spark;

import org.jspecify.annotations.NullMarked;
