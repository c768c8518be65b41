/** MySQL's tables as they are at some point of the binlog. */
@NullMarked
package io.tidewater.source.schema;

import org.jspecify.annotations.NullMarked;
