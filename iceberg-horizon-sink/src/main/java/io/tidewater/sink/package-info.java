/** The sink connector as Kafka Connect sees it. */
@NullMarked
package io.tidewater.sink;

import org.jspecify.annotations.NullMarked;
