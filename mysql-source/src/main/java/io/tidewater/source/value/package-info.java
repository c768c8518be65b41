/** MySQL's values as cells of the default type map. The copy and the binlog both build on these. */
@NullMarked
package io.tidewater.source.value;

import org.jspecify.annotations.NullMarked;
