package io.tidewater.source.copy;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import io.tidewater.format.TableName;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CopyProgressTest {
  private final CopyProgress progress =
      new CopyProgress(new TableName("db", "t"), 600, Instant.EPOCH);

  @Test
  void theTimeLeftFollowsThePaceOfThisRunAlone() {
    estimate(() -> OptionalLong.of(1000));
    assertThat(afterTenSeconds(0)).containsExactly(600L, 1000L, -1L);
    assertThat(afterTenSeconds(100)).containsExactly(700L, 1000L, 30L);

    progress.finish();
    assertThat(afterTenSeconds(0)).containsExactly(700L, 700L, 0L);
  }

  @Test
  void anEstimateThatIsTooLowGivesNoTimeLeft() {
    estimate(() -> OptionalLong.of(0));

    assertThat(afterTenSeconds(100)).containsExactly(700L, 700L, -1L);
  }

  @Test
  void aCopyGoesOnWithoutAnEstimate() {
    estimate(() -> {
      throw new Database.Busy("it is locked");
    });

    assertThat(afterTenSeconds(100)).containsExactly(700L, -1L, -1L);
  }

  private void estimate(Supplier<OptionalLong> answer) {
    progress.estimate(
        Reflection.newProxy(Database.class, (proxy, method, arguments) -> answer.get()));
  }

  private List<Long> afterTenSeconds(int rows) {
    IntStream.range(0, rows).forEach(row -> progress.count());
    return List.of(
        progress.rows(), progress.estimatedRows(), progress.secondsLeft(Instant.ofEpochSecond(10)));
  }
}
