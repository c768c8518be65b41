package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.mysql.MySqlServer;
import io.tidewater.sandbox.mysql.Session;
import io.tidewater.sandbox.pipeline.Pipeline;
import io.tidewater.sandbox.process.ChildProcess;
import io.tidewater.sandbox.process.Relay;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults of a whole MySQL server, under writes. Each test has servers of its own. */
@Execution(ExecutionMode.CONCURRENT)
abstract class ServerFaults {
  private static final String LACKS = "lacks transactions that were already sent";
  // A whole GTID event, and the start of the next.
  private static final int TORN_BYTES = 110;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  private Path folder;

  /** A binlog file, and its length at a moment between two transactions. */
  private record Head(String file, int length) {
    static Head of(Pipeline pipeline) {
      return Iterables.getLast(
          pipeline
              .session()
              .query("SHOW BINARY LOGS", row -> new Head(row.getString(1), row.getInt(2))));
    }
  }

  @ParameterizedTest(name = "GTIDs {0}")
  @ValueSource(booleans = {true, false})
  void aKillThatTearsTheLastEventNeedsNoCopyButALostTailStops(boolean gtids, Sandbox sandbox)
      throws IOException {
    try (MySqlServer mysql = start(sandbox, gtids);
        Drill drill = new Drill(sandbox, mysql, "killed")) {
      drill.bank().reconnectTo(mysql);
      Head early = Head.of(drill.pipeline());
      drill.start();
      String generation = drill.progress().generation();

      mysql.kill();
      Path binlog = data().resolve(early.file);
      Files.write(
          binlog,
          Arrays.copyOfRange(Files.readAllBytes(binlog), early.length, early.length + TORN_BYTES),
          StandardOpenOption.APPEND);
      recover(mysql, drill);
      Head synced = Head.of(drill.pipeline());
      drill.awaitOffset();
      drill.bank().awaitCommits(2);
      assertThat(drill.progress().generation()).isEqualTo(generation);

      // What a power cut does unless sync_binlog is 1. The server then uses the lost GTIDs again.
      drill.pipeline().stopSource();
      int lost = Head.of(drill.pipeline()).length - synced.length;
      mysql.kill();
      try (var file = FileChannel.open(data().resolve(synced.file), StandardOpenOption.WRITE)) {
        file.truncate(synced.length);
      }
      recover(mysql, drill);
      overtake(drill, lost);
      drill.pipeline().resumeSource();

      assertThat(drill.sourceFailure()).contains(LACKS, "reset its offsets");
      drill.resetOffsets();
      drill.endEqual();
    }
  }

  @ParameterizedTest(name = "GTIDs {0}")
  @ValueSource(booleans = {true, false})
  void aRestoredDiskStopsTheSourceEvenOnceItsBinlogIsLongerAgain(boolean gtids, Sandbox sandbox)
      throws IOException {
    try (MySqlServer mysql = start(sandbox, gtids);
        Drill drill = new Drill(sandbox, mysql, "restored")) {
      drill.bank().reconnectTo(mysql);
      mysql.kill();
      Path backup = folder.resolve("backup");
      ChildProcess.run("cp", List.of("cp", "-a", data().toString(), backup.toString()), log());
      recover(mysql, drill);
      drill.start();
      drill.pipeline().stopSource();
      Head lost = Head.of(drill.pipeline());

      mysql.kill();
      Files.move(data(), folder.resolve("lost"));
      Files.move(backup, data());
      recover(mysql, drill);
      overtake(drill, lost.length);
      assertThat(Head.of(drill.pipeline()).file).isEqualTo(lost.file);
      drill.pipeline().resumeSource();

      assertThat(drill.sourceFailure()).contains(LACKS, "has others in their place");
      drill.resetOffsets();
      drill.endEqual();
    }
  }

  /** Only with GTIDs, and a replica that has all that was sent, can the source go on. */
  @ParameterizedTest(name = "GTIDs {0}, lagging {1}")
  @CsvSource({"true, false", "true, true", "false, false"})
  void aPromotedReplicaWithLowerBinlogNumbersTakesOver(
      boolean gtids, boolean lagging, Sandbox sandbox) throws IOException {
    try (MySqlServer primary = start(sandbox, gtids);
        MySqlServer replica =
            primary.startReplica(folder.resolve("replica"), folder.resolve("replica.log"));
        Session promoted = replica.session();
        Relay address = new Relay(primary.port());
        Drill drill = new Drill(sandbox, primary, "failover")) {
      Pipeline pipeline = drill.pipeline();
      pipeline.execute("FLUSH BINARY LOGS;".repeat(5));
      pipeline.source("database.port", Integer.toString(address.port()));
      drill.start();
      drill.bank().reconnectTo(primary);
      if (lagging) {
        awaitReplica(pipeline, promoted);
        promoted.execute("STOP REPLICA");
        drill.awaitOffset();
      } else {
        // These changes can then come from the replica alone.
        address.hangAll();
        pipeline.execute("CREATE TABLE keyless AS SELECT n FROM " + Observed.numbers(100));
        overtake(drill, Head.of(pipeline).length);
        pipeline.execute("SET GLOBAL super_read_only = ON");
        awaitReplica(pipeline, promoted);
      }
      Head old = Head.of(pipeline);

      primary.kill();
      promoted.execute("STOP REPLICA; RESET REPLICA ALL");
      pipeline.reconnect(replica);
      drill.bank().reconnectTo(replica);
      address.moveTo(replica.port());
      assertThat(Head.of(pipeline).file).isLessThan(old.file);

      if (gtids && !lagging) {
        drill.awaitOffset();
        pipeline.stopSource();
        pipeline.resumeSource();
        drill.endEqualWithoutNewCopy();
      } else {
        assertThat(drill.sourceFailure()).contains(LACKS, "reset its offsets");
        drill.resetOffsets();
        drill.endEqual();
      }
    }
  }

  @ParameterizedTest(name = "GTIDs {0}")
  @ValueSource(booleans = {true, false})
  void aPurgeWhileOnlyUncapturedTablesWereBusyNeedsNoCopy(boolean gtids, Sandbox sandbox)
      throws IOException {
    try (MySqlServer mysql = start(sandbox, gtids);
        Pipeline pipeline = Pipeline.fresh(sandbox, mysql, "idle").capture(List.of("quiet"));
        Bank uncaptured = Bank.small(mysql, pipeline)) {
      pipeline.execute("CREATE TABLE quiet (id INT PRIMARY KEY); INSERT INTO quiet VALUES (1)");
      pipeline.source("binlog.purged.action", "stop").deploy();
      pipeline.awaitEqual();
      String generation = Observed.generation(pipeline, "quiet");

      pipeline.execute("FLUSH BINARY LOGS");
      String file = Head.of(pipeline).file;
      long number = Long.parseLong(file.substring(file.lastIndexOf('.') + 1));
      pipeline.await(
          "an offset in the new file",
          () ->
              sandbox.connect().offsets(pipeline.sourceName()).at("/0/offset/file").asLong()
                  == number);
      pipeline.stopSource();
      BinlogIT.purgeOldBinlogs(pipeline);
      pipeline.execute("INSERT INTO quiet VALUES (2)");
      pipeline.resumeSource();

      pipeline.awaitEqual();
      uncaptured.stopWriting();
      assertThat(Observed.generation(pipeline, "quiet")).isEqualTo(generation);
    }
  }

  /** The delay comes after a transaction is in the binlog, and before a query can see it. */
  @ParameterizedTest(name = "GTIDs {0}")
  @ValueSource(booleans = {true, false})
  void aCopyLosesNoChangeWhoseCommitIsSlow(boolean gtids, Sandbox sandbox) throws IOException {
    try (MySqlServer mysql = start(sandbox, gtids);
        Drill drill = new Drill(sandbox, mysql, "slow")) {
      Pipeline pipeline = drill.pipeline();
      pipeline.execute(
          """
          CREATE TABLE keyed (id INT PRIMARY KEY, v INT); CREATE TABLE keyless (id INT, v INT);
          INSERT INTO keyed SELECT n, 0 FROM %s; INSERT INTO keyless TABLE keyed;
          SET GLOBAL binlog_group_commit_sync_delay = 200000
          """
              .formatted(Observed.numbers(4000)));
      pipeline.source("copy.chunk.rows", "400").deploy();

      // Each transaction has a row in every chunk, and no later one would mend that row.
      int round = 0;
      for (; round < 400 && !(isLive(pipeline, "keyed") && isLive(pipeline, "keyless")); round++) {
        pipeline.execute(
            "BEGIN; UPDATE keyed SET v = 1 WHERE id IN (%1$s); UPDATE keyless SET v = 1 WHERE id IN (%1$s); COMMIT"
                .formatted(oneInEachChunk(round)));
      }
      assertThat(round).as("slow commits until both copies ended").isBetween(2, 399);
      drill.bank().awaitCopy();
      drill.endEqual();
    }
  }

  private static String oneInEachChunk(int round) {
    return String.join(
        ", ", IntStream.range(0, 10).mapToObj(i -> "" + (400 * i + round + 1)).toList());
  }

  private static boolean isLive(Pipeline pipeline, String table) {
    return pipeline
        .table(table)
        .filter(found -> found.properties().getOrDefault(Drill.PROGRESS, "").contains("LIVE"))
        .isPresent();
  }

  private MySqlServer start(Sandbox sandbox, boolean gtids) throws IOException {
    return MySqlServer.start(sandbox.options().mysqlVersion(), gtids, data(), log());
  }

  private Path data() {
    return folder.resolve("mysql");
  }

  private Path log() {
    return folder.resolve("mysql.log");
  }

  private static void recover(MySqlServer mysql, Drill drill) {
    mysql.recover();
    drill.pipeline().reconnect(mysql);
  }

  /** Writes until the binlog is past a length, in transactions smaller than the bank's. */
  private static void overtake(Drill drill, int length) {
    Pipeline pipeline = drill.pipeline();
    do {
      pipeline.execute("UPDATE accounts SET b = b + 1 WHERE slot = 0;".repeat(50));
    } while (Head.of(pipeline).length <= length);
  }

  private static void awaitReplica(Pipeline primary, Session replica) {
    Head head = Head.of(primary);
    assertThat(replica.strings("SELECT SOURCE_POS_WAIT(?, ?, 120) >= 0", head.file, head.length))
        .containsExactly("1");
  }
}
