/**
 * The queries that the source makes. All are reads, and SELECT and REPLICATION CLIENT allow them.
 */
@NullMarked
package io.tidewater.source.mysql;

import org.jspecify.annotations.NullMarked;
