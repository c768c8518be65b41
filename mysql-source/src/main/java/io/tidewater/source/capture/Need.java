package io.tidewater.source.capture;

import java.time.Instant;

/**
 * Why a table needs a copy, and of which kind.
 *
 * @param exact a chunked copy would be outdated before its end
 * @param tries how many views in a row were outdated as they opened
 */
record Need(String reason, Instant notBefore, boolean exact, int tries) {
  static Need now(String reason) {
    return new Need(reason, Instant.MIN, false, 0);
  }
}
