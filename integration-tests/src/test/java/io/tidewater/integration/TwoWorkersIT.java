package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewater.sandbox.horizon.calls.Call;
import io.tidewater.sandbox.horizon.calls.Fault;
import io.tidewater.sandbox.horizon.calls.Injection;
import io.tidewater.sandbox.horizon.calls.Operation;
import io.tidewater.sandbox.kafka.Worker;
import io.tidewater.sandbox.process.Await;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A second worker would take other tests' tasks, so this has its sandbox alone. */
@ExtendWith(SharedSandbox.class)
@Lane.Second
class TwoWorkersIT extends HorizonDrill {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @Test
  void theyShareTheTasksAndAFrozenOneCannotTakeATableBack() throws IOException {
    pipeline.execute("CREATE TABLE other (id INT PRIMARY KEY); INSERT INTO other VALUES (1)");
    // With the source's task, that is two for each worker.
    pipeline.sink("tasks.max", "3");
    drill.start();
    try (Worker second = sandbox.startSecondWorker()) {
      List<Worker> workers = List.of(sandbox.worker(), second);

      // With only the request to send; and with the request on its way.
      freezeAt(uploadOf("/snap-"), workers);
      int refused = horizon.calls().refused(bank(Operation.COMMIT)).size();
      freezeAt(bank(Operation.COMMIT), workers);
      assertThat(horizon.calls().refused(bank(Operation.COMMIT))).hasSizeGreaterThan(refused);

      awaitSharing(workers);
      credential.assertNoSecretIn(second.log());
    }
    pipeline.execute("INSERT INTO other VALUES (2)");
    endEqualAndInOrder();
  }

  private void freezeAt(Predicate<Call> step, List<Worker> workers) {
    awaitSharing(workers);
    drill.bank().awaitCommits(1);
    Injection held = inject(step, 1, Fault.holdRequest());
    awaitHeld(held);
    Worker writer =
        workers.stream()
            .filter(worker -> !Beans.tableState(worker, pipeline, Bank.TABLE).isEmpty())
            .findFirst()
            .orElseThrow();
    long before = drill.progress().offset();
    writer.freeze();
    try {
      // The pipeline's own waits ask a worker for its status, and that may be the frozen one.
      Await.until("the other worker to commit", PATIENCE, () -> drill.progress().offset() > before);
      held.release();
      Await.until("the held call to end", PATIENCE, () -> held.finished() == 1);
    } finally {
      writer.thaw();
    }
    drill.bank().awaitCommits(2);
  }

  private void awaitSharing(List<Worker> workers) {
    pipeline.await(
        "each worker to run one of the sink's tasks",
        () ->
            workers.stream()
                .map(worker ->
                    worker.attribute(
                        "kafka.connect:type=connector-task-metrics,connector=%s,task=*"
                            .formatted(pipeline.sinkName()),
                        "status"))
                .allMatch(states -> states.contains("running")));
  }
}
