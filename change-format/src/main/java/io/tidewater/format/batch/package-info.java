/** The {@code batch} format: many changes of one table in one Avro container a Kafka record. */
@NullMarked
package io.tidewater.format.batch;

import org.jspecify.annotations.NullMarked;
