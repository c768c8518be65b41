/** What the source must not forget between runs, and where it resumes. */
@NullMarked
package io.tidewater.source.journal;

import org.jspecify.annotations.NullMarked;
