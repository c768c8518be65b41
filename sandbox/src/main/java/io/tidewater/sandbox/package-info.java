/** MySQL, Kafka, Kafka Connect and an Iceberg catalog, started together on one machine. */
@NullMarked
package io.tidewater.sandbox;

import org.jspecify.annotations.NullMarked;
