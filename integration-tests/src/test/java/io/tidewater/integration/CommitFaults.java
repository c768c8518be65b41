package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.tidewater.sandbox.horizon.calls.Call;
import io.tidewater.sandbox.horizon.calls.Fault;
import io.tidewater.sandbox.horizon.calls.Injection;
import io.tidewater.sandbox.horizon.calls.Operation;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The catalog or the storage fails, or a rebalance strikes, in the middle of a commit. */
@Execution(ExecutionMode.CONCURRENT)
abstract class CommitFaults extends HorizonDrill {
  private static final List<Operation> WRITES = List.of(Operation.CREATE_TABLE, Operation.COMMIT);

  static Stream<Named<Fault>> lostReplies() {
    return Stream.of(
        Named.of("500", Fault.answer(500)),
        Named.of("503", Fault.answer(503)),
        Named.of("no reply", Fault.drop()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("lostReplies")
  void aCreationAndCommitsThatLandButSeemToFailCountOnce(Fault reply) {
    Injection creation = inject(bank(Operation.CREATE_TABLE), 1, Fault.afterApplying(reply));
    Injection commits = inject(bank(Operation.COMMIT), 3, Fault.afterApplying(reply));
    Injection unapplied = inject(bank(Operation.COMMIT), 1, reply);

    drill.start();
    awaitFinished(unapplied, 1);

    endEqualAndInOrder();
    assertThat(creation.finished()).isOne();
    assertThat(commits.finished()).isEqualTo(3);
  }

  @ParameterizedTest(name = "before the retry lands: {0}")
  @ValueSource(booleans = {true, false})
  void aCreationAndACommitThatLandAfterTheRetryBeganCountOnce(boolean overtakes) {
    Map<Operation, Injection> late =
        Maps.toMap(WRITES, write -> inject(bank(write), 1, Fault.landLate(Fault.answer(504))));
    Map<Operation, Injection> retry =
        Maps.toMap(WRITES, write -> inject(bank(write), 1, Fault.holdRequest()));
    pipeline.deploy();

    for (Operation write : WRITES) {
      awaitHeld(retry.get(write));
      for (var side : overtakes ? List.of(late, retry) : List.of(retry, late)) {
        side.get(write).release();
        awaitFinished(side.get(write), 1);
      }
      assertThat(horizon.calls().refused(bank(write)))
          .as("the loser of " + write)
          .anyMatch(entry -> entry.refusal().orElseThrow().status() == 409);
    }

    drill.bank().awaitCopy();
    endEqualAndInOrder();
  }

  @Test
  void burstsOf429AtEachKindOfCallPass() {
    // It is the task that should meet the first bursts, and not the validation of its config.
    pipeline.deploySink();
    drill.stopSink();
    List<Injection> bursts =
        Stream.of(
                Operation.TOKEN,
                Operation.CONFIG,
                Operation.LOAD_TABLE,
                Operation.CREATE_TABLE,
                Operation.COMMIT)
            .map(kind ->
                inject(billed().and(call -> call.operation() == kind), 2, Fault.answer(429)))
            .toList();

    drill.resumeSink();
    awaitFinished(bursts.get(1), 2);
    drill.start();

    endEqualAndInOrder();
    assertThat(bursts).extracting(Injection::finished).containsOnly(2);
  }

  @Test
  void storageErrorsPass() {
    drill.start();

    // More than the S3 client tries by itself.
    awaitFinished(inject(uploadOf(".parquet"), 14, Fault.answer(503)), 14);
    awaitFinished(inject(uploadOf("-m0-"), 7, Fault.drop()), 7);
    awaitFinished(inject(uploadOf("/snap-"), 6, Fault.afterApplying(Fault.answer(500))), 6);
    awaitFinished(inject(uploadOf(""), 2, Fault.answer(403)), 2);
    Injection reads = inject(bank(Operation.STORAGE_READ), 7, Fault.answer(500));
    drill.restartSink();
    awaitFinished(reads, 7);

    endEqualAndInOrder();
    assertThat(horizon.calls().matching(bank(Operation.STORAGE_DELETE))).isEmpty();
  }

  @Test
  void storageThatStaysDownStopsTheTaskWithNothingCommitted() {
    pipeline.sink("retry.timeout.ms", "3000");
    drill.start();

    Injection outage = always(uploadOf(".parquet"), Fault.answer(403));

    assertThat(failure()).contains(Bank.TABLE, "upload", "retry.timeout.ms");
    outage.release();
    redeploySink();
    endEqualAndInOrder();
  }

  @Test
  void aCatalogThatDropsProgressKeepsARunningWriterRightAndStopsANewOne() {
    drill.start();

    schema.dropCustomState(true);
    awaitFinished(inject(bank(Operation.COMMIT), 2, Fault.afterApplying(Fault.answer(500))), 2);
    drill.endEqual();
    drill.restartSink();
    drill.bank().touchAll();

    assertThat(failure()).contains("has rows, but no progress", "recopy.tables");
  }

  /** The old writer is held at a step until a new one has committed, and then goes on. */
  @ParameterizedTest(name = "with a new task: {0}")
  @ValueSource(booleans = {false, true})
  void aRebalanceAtEachStepOfACommitLosesAndDoublesNothing(boolean newTask) {
    drill.start();
    List<Supplier<Injection>> steps =
        List.of(
            () -> hold(uploadOf(".parquet").and(uploadOf("deletes").negate())),
            () -> hold(uploadOf("deletes")),
            () -> hold(uploadOf("-m0-")),
            () -> hold(uploadOf("/snap-")),
            () -> hold(bank(Operation.COMMIT)),
            () -> inject(bank(Operation.COMMIT), 1, Fault.holdReply()),
            () -> {
              inject(bank(Operation.COMMIT), 1, Fault.answer(500));
              return inject(bank(Operation.LOAD_TABLE), 1, Fault.holdReply());
            });

    for (Supplier<Injection> step : steps) {
      Injection held = step.get();
      awaitHeld(held);
      if (newTask) {
        sandbox.connect().restart(pipeline.sinkName());
      } else {
        pipeline.evictSink();
      }
      drill.bank().awaitCommits(1);
      held.release();
      awaitFinished(held, 1);
    }

    endEqualAndInOrder();
  }

  private Injection hold(Predicate<Call> calls) {
    return inject(calls, 1, Fault.holdRequest());
  }
}
