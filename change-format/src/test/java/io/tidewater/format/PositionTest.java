package io.tidewater.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PositionTest {
  @Test
  void joinsNeighboursAndKeepsGaps() {
    Position position = new Position();
    position.add("a", 1, 3);
    position.add("a", 7, 7);
    position.add("a", 4, 5);

    assertThat(Json.write(position)).isEqualTo("{\"a\":[1,5,7,7]}");
    assertThat(Json.read(Json.write(position), Position.class)).isEqualTo(position);
    assertThat(LongStream.range(0, 9).filter(number -> position.contains("a", number)))
        .containsExactly(1L, 2L, 3L, 4L, 5L, 7L);
    assertThat(position.containsAll(Position.of(Map.of("a", List.of(2L, 5L))))).isTrue();
    assertThat(position.containsAll(Position.of(Map.of("a", List.of(5L, 7L))))).isFalse();
    assertThat(position.containsAll(Position.of(Map.of("b", List.of(1L, 1L))))).isFalse();
  }
}
