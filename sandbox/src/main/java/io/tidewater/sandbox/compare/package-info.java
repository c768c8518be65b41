/** Judges whether an Iceberg table equals a MySQL table, using no code of the plugins. */
@NullMarked
package io.tidewater.sandbox.compare;

import org.jspecify.annotations.NullMarked;
