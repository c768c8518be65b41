/** The calls to the catalog: few, limited in number at a time, and with refusals explained. */
@NullMarked
package io.tidewater.sink.catalog;

import org.jspecify.annotations.NullMarked;
