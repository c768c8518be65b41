/** The model that source and sink share: table shapes, changes and positions. */
@NullMarked
package io.tidewater.format;

import org.jspecify.annotations.NullMarked;
