package io.tidewater.source.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewater.format.Mark;
import io.tidewater.format.Position;
import io.tidewater.format.TableName;
import io.tidewater.source.binlog.Coordinates;
import io.tidewater.source.binlog.Gtids;
import io.tidewater.source.binlog.Landmark;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResumeTest {
  private static final String UUID = "11111111-1111-1111-1111-111111111111";
  private static final Checkpoint.Table TABLE =
      new Checkpoint.Table(
          new TableName("db", "t"),
          new Mark(1, 2),
          new Checkpoint.Streaming("g", "l", "", List.of("5"), false),
          "",
          false);

  private final Map<String, String> entries = new HashMap<>();

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void resumesUnderAHigherEpochEvenIfTheClockWentBack(boolean gtids) {
    Checkpoint first = start(checkpoint(gtids), server(gtids, 1, 9), false);
    Checkpoint second = start(checkpoint(gtids), server(gtids, 1, 9), false);

    assertThat(List.of(first.epoch(), second.epoch())).containsExactly(101L, 102L);
    assertThat(second.tables()).containsExactly(TABLE);
    assertThat(second.coordinate()).isEqualTo(coordinate(5));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void stopsAtAServerThatLacksWhatWasSentAfterTheOffset(boolean gtids) {
    history().flush("stream", position(gtids, 8));

    assertThatThrownBy(() -> start(checkpoint(gtids), server(gtids, 1, 7), false))
        .hasMessageContaining("lacks transactions that were already sent");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPurgedBinlogCopiesAgainOrStops(boolean gtids) {
    assertThatThrownBy(() -> start(checkpoint(gtids), server(gtids, 7, 9), true))
        .hasMessageContaining("purged");

    Checkpoint start = start(checkpoint(gtids), server(gtids, 7, 9), false);
    assertThat(start.coordinate()).isEqualTo(coordinate(9));
    assertThat(start.tables())
        .singleElement()
        .matches(table -> table.streaming() == null && table.reason().contains("purged"));
  }

  @Test
  void aResetOfTheOffsetsStartsANewStreamButRepeatsNoRecopy() {

    Checkpoint old = checkpoint(true);
    start(
        new Checkpoint(
            old.stream(),
            old.epoch(),
            UUID,
            old.coordinate(),
            true,
            old.position(),
            List.of(),
            Map.of(),
            List.of("db.gone")),
        server(true, 1, 9),
        false);

    Checkpoint start = start(null, server(true, 1, 9), false);
    assertThat(start.stream()).isNotEqualTo(old.stream());
    assertThat(start.recopies()).containsExactly("db.gone");
  }

  @Test
  void withGtidsAnotherServerWillDo() {
    Server other =
        new Server(
            "other",
            true,
            Gtids.parse(UUID + ":1-9"),
            new Position(),
            coordinate(1),
            Map.of("b.1", coordinate(1)));

    assertThat(start(checkpoint(true), other, false).tables()).containsExactly(TABLE);
    assertThatThrownBy(
            () -> {
              entries.clear();
              start(checkpoint(false), other, false);
            })
        .hasMessageContaining("is not the server that they came from");
  }

  @Test
  void stopsAtAServerThatGaveLostGtidsToOtherTransactions() {
    Server cut =
        new Server(
            UUID,
            true,
            Gtids.parse(UUID + ":1-9"),
            new Position(),
            coordinate(6),
            Map.of("b.5", coordinate(5) - 1, "b.6", coordinate(6)));

    assertThatThrownBy(() -> start(checkpoint(true), cut, false))
        .hasMessageContaining("lacks transactions that were already sent");
  }

  @Test
  void theFurthestLandmarkOfThisStreamAndServerMustStand() {
    Landmark furthest = new Landmark(UUID, coordinate(8), 80);
    for (Landmark passed : List.of(furthest, new Landmark(UUID, coordinate(6), 60))) {
      History history = history();
      history.pass(passed);
      history.flush("stream", position(true, 8));
    }

    Resume.checkLandmark(history(), checkpoint(true), furthest::equals);
    assertThatThrownBy(() -> Resume.checkLandmark(history(), checkpoint(true), landmark -> false))
        .hasMessageContaining("has others in their place");
    Resume.checkLandmark(history(), start(null, server(true, 1, 9), false), landmark -> false);
  }

  @Test
  void anOffsetOfVersionOneCanBeRead() {
    assertThat(
            Checkpoint.fromOffset(
                Map.of(
                    "version",
                    1L,
                    "state",
                    "KLUv/WDWAAUIAAbQLx9QSdwGQNff3WlCLTksttgbMVNPuL7jbJwyIJ1RVRXWKQAnACQAheFgEDAMx0FwGDjw2rkSWsaW3w0A4/hVhVX+FYWBR1hY0x8+kbrNdwIOXhO57iB4VqVk/57kigJVCfFLjjMQdPCLpU7M2k+bbTxKfbCg/AKZ+F0xqSup35nn6lKGWemeALwuS5uE5lS/5338FXS8cirZiR5PguBZU2OLs9l02y9B2qxNwjl1f4+ySkSnAULsl/w4gl/G27y1GABRibAZjlBkr7hMXNIx45Zlt2lzKJbXGixI7cjZdIu1gbEIIBVSjWbvYA5M1fLfLzwAGaO0pVgGLmMSpQs=")))
        .isEqualTo(checkpoint(true));
  }

  @Test
  void taggedGtidsHaveOriginsOfTheirOwn() {
    Position position = Gtids.parse(UUID + ":1-3:5:Ops:1,\n" + UUID.replace('1', 'A') + ":x:2-4");

    assertThat(Gtids.text(position))
        .isEqualTo(UUID + ":1-3:5-5," + UUID + ":ops:1-1," + UUID.replace('1', 'a') + ":x:2-4");
  }

  private Checkpoint start(Checkpoint offset, Server server, boolean stopIfPurged) {
    return Resume.start(history(), offset, sent -> server, stopIfPurged, Instant.EPOCH);
  }

  /** Each transaction has a binlog file to itself. */
  private static long coordinate(int transaction) {
    return Coordinates.of("binlog." + transaction, 100);
  }

  private static Position position(boolean gtids, int transactions) {
    Position position = Gtids.parse(gtids ? UUID + ":1-" + transactions : "");
    position.add(Coordinates.origin(UUID), 0, coordinate(transactions));
    return position;
  }

  private static Checkpoint checkpoint(boolean gtids) {
    return new Checkpoint(
        "stream",
        100,
        UUID,
        coordinate(5),
        gtids,
        position(gtids, 5),
        List.of(TABLE),
        Map.of(),
        List.of());
  }

  private static Server server(boolean gtids, int first, int last) {
    Map<String, Long> files =
        IntStream.rangeClosed(first, last)
            .boxed()
            .collect(Collectors.toMap(i -> "binlog." + i, ResumeTest::coordinate));
    return new Server(
        UUID,
        gtids,
        Gtids.parse(gtids ? UUID + ":1-" + last : ""),
        Gtids.parse(gtids && first > 1 ? UUID + ":1-" + (first - 1) : ""),
        coordinate(last),
        files);
  }

  private History history() {
    return new History(new MapJournal(entries));
  }
}
