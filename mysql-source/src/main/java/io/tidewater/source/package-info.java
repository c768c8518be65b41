/** The source connector as Kafka Connect sees it. */
@NullMarked
package io.tidewater.source;

import org.jspecify.annotations.NullMarked;
