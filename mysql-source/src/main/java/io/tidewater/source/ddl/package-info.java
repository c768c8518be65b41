/** What a logged statement means for the tables. Only a short allow-list is followed in place. */
@NullMarked
package io.tidewater.source.ddl;

import org.jspecify.annotations.NullMarked;
