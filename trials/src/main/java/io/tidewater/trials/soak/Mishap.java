package io.tidewater.trials.soak;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * A kind of fault.
 *
 * @param weight how often it is drawn; those that take long to heal weigh little
 * @param strike returns once the fault has struck and its cause has gone
 */
record Mishap(String name, int weight, Strike strike) {
  @FunctionalInterface
  interface Strike {
    void run(Random random) throws IOException;
  }

  static Mishap draw(List<Mishap> mishaps, Random random) {
    return any(
        mishaps.stream().flatMap(kind -> Collections.nCopies(kind.weight, kind).stream()).toList(),
        random);
  }

  static <T> T any(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
