package io.tidewater.source.poll;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.tidewater.format.TableName;
import io.tidewater.source.journal.Checkpoint;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CursorsTest {
  private static final Duration LOOKBACK = Duration.ofSeconds(60);

  /** Ids rise with the clock, and each commits up to the lookback after it was taken. */
  @ParameterizedTest
  @ValueSource(ints = {1, 7, 59, 60, 61, 500})
  void noIdThatCommitsWithinTheLookbackIsLostAndOldOnesAreNotReadForEver(int interval) {
    Random random = new Random(interval);
    int[] commits = IntStream.range(0, 3000).map(id -> id + random.nextInt(60)).toArray();
    Set<Integer> read = new HashSet<>();
    Checkpoint.Cursor cursor = Cursors.START;
    int wholeRuns = 0;
    for (int second = 100; second < 4000; second += interval) {
      int now = second;
      Instant start = Instant.ofEpochSecond(now);
      boolean whole = cursor.from().isEmpty() || Cursors.needsWholeRun(cursor, LOOKBACK, start);
      List<Integer> ids =
          IntStream.range(whole ? 0 : Integer.parseInt(cursor.from()), commits.length)
              .filter(id -> commits[id] <= now)
              .boxed()
              .toList();
      read.addAll(ids);
      wholeRuns += whole ? 1 : 0;
      cursor = Cursors.afterId(cursor, "" + Iterables.getLast(ids), LOOKBACK, start, start, whole);
      assertThat(cursor.highs()).hasSizeLessThan(12);
    }
    assertThat(read).hasSize(commits.length);
    assertThat(wholeRuns).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "30 2 * * *, 2030-01-02T01:30:00Z",
    "*/10 * * * * *, 2030-01-01T12:00:10Z",
    "@daily, 2030-01-01T23:00:00Z",
    "0 9 * * mon, 2030-01-07T08:00:00Z"
  })
  void aCronExpressionIsReadInItsZone(String cron, Instant next) {
    assertThat(
            new SyncRules(Map.of("sync.cron", cron, "sync.cron.zone", "europe/paris"))
                .of(new TableName("a", "b"))
                .schedule()
                .after(Instant.parse("2030-01-01T12:00:00.5Z")))
        .isEqualTo(next);
  }
}
