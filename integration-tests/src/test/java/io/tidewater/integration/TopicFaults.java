package io.tidewater.integration;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A table's topic loses records or gets bad ones, under writes. */
@Execution(ExecutionMode.CONCURRENT)
abstract class TopicFaults {
  private static final int MANY_RECORDS = 700;

  enum Damage {
    GARBAGE,
    CUT_IN_THE_HEADER,
    CUT_IN_THE_ROWS;

    byte[] to(byte[] record) {
      return switch (this) {
        case GARBAGE -> {
          byte[] noise = new byte[record.length];
          new Random(1).nextBytes(noise);
          yield noise;
        }
        case CUT_IN_THE_HEADER -> Arrays.copyOf(record, 100);
        case CUT_IN_THE_ROWS -> Arrays.copyOf(record, record.length - 40);
      };
    }
  }

  @ParameterizedTest(name = "more records than before: {0}")
  @ValueSource(booleans = {false, true})
  void aTopicRecreatedWithUnreadRecordsStopsTheTable(boolean more, Sandbox sandbox) {
    try (Drill drill = new Drill(sandbox, "recreated")) {
      drill.start();
      TableTopic topic = drill.topic();
      if (!more) {
        lengthen(drill);
      }
      drill.leaveRecordsUnread();
      long oldOffset = drill.progress().offset();

      topic.recreate();
      drill.pipeline().await("new records", () -> topic.end() > (more ? oldOffset : 0));
      drill.resumeSink();
      assertThat(topic.end() > oldOffset).isEqualTo(more);

      stopsUntilCopiedAgain(drill, "records are missing", topic.name());
    }
  }

  @Test
  void aTopicRecreatedUnderASinkThatHadReadItAllNeedsNoCopy(Sandbox sandbox) {
    try (Drill drill = new Drill(sandbox, "renewed")) {
      drill.start();
      lengthen(drill);
      drill.drain();

      drill.topic().recreate();
      drill.pipeline().resumeSource();
      drill.bank().awaitCommits(2);
      assertThat(drill.progress().offset()).isLessThan(MANY_RECORDS);
      drill.restartSink();

      drill.endEqualWithoutNewCopy();
    }
  }

  @Test
  void recordsThatExpiredUnreadStopTheTable(Sandbox sandbox) {
    try (Drill drill = new Drill(sandbox, "expired")) {
      drill.start();
      drill.leaveRecordsUnread();

      drill.topic().expire(drill.progress().offset() + 2);
      drill.resumeSink();

      stopsUntilCopiedAgain(drill, "records are missing", "retention");
    }
  }

  @Test
  void badRecordsBetweenTheGoodOnesDoNoHarm(Sandbox sandbox) {
    try (Drill drill = new Drill(sandbox, "intruder")) {
      drill.start();
      byte[] record = drill.topic().read(0).get(0);

      List<byte[]> bad = new ArrayList<>(Arrays.asList(new byte[0], null));
      Arrays.stream(Damage.values()).map(damage -> damage.to(record)).forEach(bad::add);
      long first = drill.topic().append(bad);
      drill.pipeline().await("a later commit", () -> drill.progress().offset() > first);

      drill.endEqualWithoutNewCopy();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aDamagedRecordStopsTheTable(Damage damage, Sandbox sandbox) {
    try (Drill drill = new Drill(sandbox, "damaged")) {
      drill.start();
      drill.leaveRecordsUnread();
      drill.pipeline().stopSource();
      TableTopic topic = drill.topic();

      // Kafka changes no record in place, so the unread ones move to the end.
      List<byte[]> unread = topic.read(drill.progress().offset());
      unread.set(1, damage.to(unread.get(1)));
      long first = topic.append(unread);
      topic.expire(first);
      drill.pipeline().resumeSource();
      drill.resumeSink();

      stopsUntilCopiedAgain(drill, topic.name(), "offset " + (first + 1), "cannot be read");
    }
  }

  @Test
  void aRecordOfANewerFormatStopsTheTableThoughNothingIsMissing(Sandbox sandbox) {
    try (Drill drill = new Drill(sandbox, "newer")) {
      drill.start();
      TableTopic topic = drill.topic();
      String record = new String(topic.read(0).get(0), ISO_8859_1);
      // In Avro, the byte 2 is the length 1.
      String newer =
          record
              .replace("tidewater.version\0021", "tidewater.version\0029")
              .replace("tidewater:32", "another seal");
      assertThat(newer).isNotEqualTo(record);

      long offset = topic.append(List.of(newer.getBytes(ISO_8859_1)));
      assertThat(drill.sinkFailure())
          .contains(topic.name(), "offset " + offset, "version 9", "Upgrade");
      assertThat(drill.progress().offset()).isLessThanOrEqualTo(offset);

      // There is no newer sink to upgrade to, so the record must go.
      topic.expire(offset + 1);
      drill.recopy();
      drill.endEqual();
    }
  }

  /** Takes the table's offset far ahead, with repeats such as a retrying producer makes. */
  private static void lengthen(Drill drill) {
    TableTopic topic = drill.topic();
    topic.append(Collections.nCopies(MANY_RECORDS, topic.read(0).get(0)));
    drill.pipeline().await("a later commit", () -> drill.progress().offset() > MANY_RECORDS);
  }

  private static void stopsUntilCopiedAgain(Drill drill, String... message) {
    assertThat(drill.sinkFailure()).contains(message).contains("recopy.tables");
    drill.recopy();
    drill.endEqual();
  }
}
