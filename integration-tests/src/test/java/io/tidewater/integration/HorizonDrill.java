package io.tidewater.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import io.tidewater.format.Json;
import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.horizon.Horizon;
import io.tidewater.sandbox.horizon.calls.Call;
import io.tidewater.sandbox.horizon.calls.Fault;
import io.tidewater.sandbox.horizon.calls.Injection;
import io.tidewater.sandbox.horizon.calls.Operation;
import io.tidewater.sandbox.horizon.rules.SchemaSettings;
import io.tidewater.sandbox.pipeline.Pipeline;
import io.tidewater.sink.stream.Progress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.iceberg.Snapshot;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests against the double share: a sandbox, and a drill of their own. */
abstract class HorizonDrill {
  Sandbox sandbox;
  Horizon horizon;
  Drill drill;
  Pipeline pipeline;
  Credential credential;
  SchemaSettings schema;

  private final List<Injection> injections = new ArrayList<>();

  @BeforeEach
  void openBank(@SharedSandbox.HorizonOnS3 Sandbox shared, @TempDir Path directory) {
    sandbox = shared;
    horizon = shared.horizon();
    drill = new Drill(shared, "horizon");
    pipeline = drill.pipeline();
    credential = new Credential(shared, pipeline, directory);
    schema = horizon.schema(pipeline.database());
  }

  @AfterEach
  void closeBank() {
    injections.forEach(Injection::release);
    drill.close();
    credential.assertNoSecretIn(sandbox.worker().log());
  }

  Predicate<Call> bank(Operation... operations) {
    return Call.on(pipeline.database(), Bank.TABLE, operations);
  }

  Predicate<Call> uploadOf(String part) {
    return bank(Operation.STORAGE_WRITE).and(call -> call.target().contains(part));
  }

  /** This test's calls to the catalog, which are billed. */
  Predicate<Call> billed() {
    return credential.calls().and(call -> !call.operation().isStorage());
  }

  Injection inject(Predicate<Call> calls, int times, Fault fault) {
    Injection injection = horizon.faults().inject(calls, times, fault);
    injections.add(injection);
    return injection;
  }

  Injection always(Predicate<Call> calls, Fault fault) {
    return inject(calls, Integer.MAX_VALUE, fault);
  }

  void awaitHeld(Injection injection) {
    pipeline.await("a call to hold", () -> injection.held() > 0);
  }

  void awaitFinished(Injection injection, int calls) {
    pipeline.await(calls + " calls to fail", () -> injection.finished() >= calls);
  }

  /** Waits for the sink to fail, checks the trace for secrets, and returns the message. */
  String failure() {
    String trace = pipeline.awaitFailure(pipeline.sinkName());
    credential.assertNoSecretIn(trace);
    return trace.replaceAll("(?m)^\\t.*\\n?", "");
  }

  /** Starts the sink again, with the settings that it has now. */
  void redeploySink() {
    drill.stopSink();
    pipeline.deploySink();
    drill.resumeSink();
  }

  /** Also checks that no batch was committed twice, and none after a later one. */
  void endEqualAndInOrder() {
    drill.endEqual();
    assertThat(
            Streams.stream(drill.table().snapshots())
                .sorted(Comparator.comparingLong(Snapshot::sequenceNumber))
                .map(snapshot -> Json.read(snapshot.summary().get(Drill.PROGRESS), Progress.class))
                .map(Progress::offset))
        .as("the offset of each snapshot")
        .isSorted()
        .doesNotHaveDuplicates();
  }
}
