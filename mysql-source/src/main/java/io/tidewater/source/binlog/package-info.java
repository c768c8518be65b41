/** From the binlog's bytes to transactions, row events and statements. Unknown events stop it. */
@NullMarked
package io.tidewater.source.binlog;

import org.jspecify.annotations.NullMarked;
