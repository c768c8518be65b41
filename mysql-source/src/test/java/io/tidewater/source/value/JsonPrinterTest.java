package io.tidewater.source.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class JsonPrinterTest {
  @Test
  void theShortcutForDoublesOfFewDigitsPrintsWhatTheFullAlgorithmDoes() {
    Random random = new Random(1);
    DoubleStream.concat(
            DoubleStream.of(
                0.0,
                -0.0,
                1e-6,
                1e-7,
                5e-7,
                0.1 + 0.2,
                100,
                1e9,
                999_999_999.999999,
                1e15,
                4.9e-324),
            DoubleStream.generate(() ->
                    BigDecimal.valueOf(
                            random.nextLong() >> random.nextInt(8, 64), random.nextInt(9))
                        .doubleValue())
                .limit(50_000))
        .flatMap(value -> DoubleStream.of(value, Math.nextUp(value)))
        .forEach(value -> {
          String full = Numbers.text(value);
          ByteBuffer binary = ByteBuffer.allocate(9).order(ByteOrder.LITTLE_ENDIAN);
          binary.put((byte) JsonBinary.DOUBLE).putDouble(value).flip();
          assertThat(JsonValue.parse(binary).cell())
              .hasToString(full.matches("-?\\d+") ? full + ".0" : full);
        });
  }
}
