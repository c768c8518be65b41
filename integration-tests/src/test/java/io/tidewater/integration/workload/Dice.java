package io.tidewater.integration.workload;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The one source of chance in a workload. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Both ends are included. */
  int between(int low, int high) {
    return random.nextInt(low, high + 1);
  }

  boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  long bits() {
    return random.nextLong();
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  String pick(String... choices) {
    return pick(List.of(choices));
  }

  /** What {@code item} gives, between {@code least} and {@code most} times, joined. */
  String several(int least, int most, String separator, Supplier<String> item) {
    return Stream.generate(item).limit(between(least, most)).collect(joining(separator));
  }

  /** Between one and {@code most} of the choices, each at most once, in any order. */
  <T> List<T> some(List<T> choices, int most) {
    List<T> shuffled = new ArrayList<>(choices);
    Collections.shuffle(shuffled, new Random(bits()));
    return shuffled.subList(0, Math.min(choices.size(), between(1, most)));
  }
}
