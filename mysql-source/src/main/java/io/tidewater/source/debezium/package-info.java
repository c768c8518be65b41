/**
 * All contact with Debezium's internals: connections, the streaming engine, filters and the SQL
 * lexer.
 */
@NullMarked
package io.tidewater.source.debezium;

import org.jspecify.annotations.NullMarked;
