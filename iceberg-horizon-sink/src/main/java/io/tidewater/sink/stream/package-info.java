/**
 * A table's stream of records made into commits, each change once. Knows no Iceberg and no Kafka.
 */
@NullMarked
package io.tidewater.sink.stream;

import org.jspecify.annotations.NullMarked;
