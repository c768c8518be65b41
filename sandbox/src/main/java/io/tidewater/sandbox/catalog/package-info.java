/** An Iceberg REST catalog over local files or MinIO. */
@NullMarked
package io.tidewater.sandbox.catalog;

import org.jspecify.annotations.NullMarked;
