/** Reading and writing a table's data files and delete files. */
@NullMarked
package io.tidewater.sink.files;

import org.jspecify.annotations.NullMarked;
