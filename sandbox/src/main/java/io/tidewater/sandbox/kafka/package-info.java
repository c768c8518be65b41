/** A Kafka broker, a Connect worker and a client for the worker's REST API. */
@NullMarked
package io.tidewater.sandbox.kafka;

import org.jspecify.annotations.NullMarked;
