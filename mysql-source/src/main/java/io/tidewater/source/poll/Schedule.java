package io.tidewater.source.poll;

import static com.google.common.base.Preconditions.checkArgument;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import com.google.common.base.Splitter;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Function;

/** When a sync runs. */
public interface Schedule {
  /** The time of the run after one that began then. */
  Instant after(Instant start);

  static Schedule every(Duration interval) {
    return start -> start.plus(interval);
  }

  /** Five fields as in crontab, six with seconds first, or a name such as {@code @daily}. */
  static Schedule cron(String text, ZoneId zone) {
    boolean five = Splitter.onPattern("\\s+").splitToList(text).size() == 5;
    ExecutionTime times =
        ExecutionTime.forCron(
            new CronParser(
                    CronDefinitionBuilder.instanceDefinitionFor(
                        five ? CronType.UNIX : CronType.SPRING53))
                .parse(text));
    Function<Instant, Optional<Instant>> next =
        start ->
            times
                .nextExecution(start.truncatedTo(ChronoUnit.SECONDS).atZone(zone))
                .map(ZonedDateTime::toInstant);
    checkArgument(next.apply(Instant.now()).isPresent());
    return start -> next.apply(start).orElseThrow();
  }
}
