/** From changes to numbered records, and their release to Kafka Connect. */
@NullMarked
package io.tidewater.source.outbox;

import org.jspecify.annotations.NullMarked;
