package io.tidewater.trials.soak;

import io.tidewater.sandbox.Sandbox;
import io.tidewater.sandbox.SandboxOptions;
import io.tidewater.sandbox.horizon.Horizon;
import io.tidewater.sandbox.horizon.calls.Call;
import io.tidewater.sandbox.horizon.calls.Fault;
import io.tidewater.sandbox.horizon.calls.Faults;
import io.tidewater.sandbox.horizon.calls.Injection;
import io.tidewater.sandbox.horizon.calls.Operation;
import io.tidewater.sandbox.pipeline.Pipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;

/** Faults of the catalog and of storage, and Snowflake's own work on the tables. */
final class CatalogMishaps {
  private final Sandbox sandbox;
  private final Pipeline pipeline;
  private final Watch watch;

  CatalogMishaps(Sandbox sandbox, Pipeline pipeline, Watch watch) {
    this.sandbox = sandbox;
    this.pipeline = pipeline;
    this.watch = watch;
  }

  /** Those that this kind of sandbox can have. */
  List<Mishap> all() {
    List<Mishap> all = new ArrayList<>();
    all.add(new Mishap("table compacted", 12, random -> compact(book(random))));
    all.add(
        new Mishap(
            "snapshots expired", 8, random -> Maintenance.expire(watch.audited(book(random)))));
    if (sandbox.options().catalog() == SandboxOptions.CatalogKind.PLAIN) {
      return all;
    }
    Horizon horizon = sandbox.horizon();
    Operation commit = Operation.COMMIT;
    all.add(burst("commit refused with 500", 3, commit, 2, Fault.answer(500)));
    all.add(burst("commit cut off", 3, commit, 1, Fault.drop()));
    all.add(burst("burst of 429", 3, commit, 2, Fault.answer(429)));
    for (int status : List.of(500, 503)) {
      Fault fault = Fault.afterApplying(Fault.answer(status));
      all.add(burst("commit applied and answered " + status, 5, commit, 1, fault));
    }
    all.add(burst("commit applied and cut off", 5, commit, 1, Fault.afterApplying(Fault.drop())));
    all.add(new Mishap("commit landed during its retry", 5, random -> landLate(book(random))));
    all.add(new Mishap("rebalance during a commit", 5, this::evictDuringCommit));
    all.add(
        new Mishap(
            "tokens ended early",
            2,
            random -> horizon.account().endSessions(horizon.defaultUser())));
    if (sandbox.options().storage() == SandboxOptions.Storage.S3) {
      Operation write = Operation.STORAGE_WRITE;
      all.add(burst("uploads refused with 503", 3, write, 10, Fault.answer(503)));
      all.add(burst("uploads cut off", 3, write, 10, Fault.drop()));
      all.add(
          burst(
              "uploads stored and answered 500",
              3,
              write,
              6,
              Fault.afterApplying(Fault.answer(500))));
    }
    return all;
  }

  private Mishap burst(String name, int weight, Operation operation, int times, Fault fault) {
    return new Mishap(
        name,
        weight,
        random -> {
          try (Injection injection = faults().inject(on(book(random), operation), times, fault)) {
            watch.await(name, () -> injection.finished() == times);
          }
        });
  }

  private void landLate(Book book) {
    try (Injection late = hold(book, Fault.landLate(Fault.answer(504)));
        Injection retry = faults().once(on(book, Operation.COMMIT), Fault.holdRequest())) {
      watch.await("the retry", () -> retry.held() == 1);
      late.release();
      watch.await("the late landing", () -> late.finished() == 1);
    }
  }

  private void evictDuringCommit(Random random) {
    Fault fault = random.nextBoolean() ? Fault.holdRequest() : Fault.holdReply();
    try (var _ = hold(book(random), fault)) {
      pipeline.evictSink();
      watch.awaitProgress();
    }
  }

  // Where it can, it lands between the sink's resolution and its commit.
  private void compact(Book book) {
    boolean canHold = sandbox.options().catalog() == SandboxOptions.CatalogKind.HORIZON;
    try (Injection commits =
        canHold ? faults().always(on(book, Operation.COMMIT), Fault.holdRequest()) : null) {
      watch.await("a commit to hold", () -> commits == null || commits.held() > 0);
      watch.await("a compaction to land", () -> Maintenance.compact(watch.audited(book)));
    }
  }

  private Injection hold(Book book, Fault fault) {
    Injection injection = faults().once(on(book, Operation.COMMIT), fault);
    watch.await("a commit to hold", () -> injection.held() == 1);
    return injection;
  }

  private Predicate<Call> on(Book book, Operation operation) {
    return Call.on(pipeline.database(), book.table(), operation);
  }

  private Faults faults() {
    return sandbox.horizon().faults();
  }

  private static Book book(Random random) {
    return Mishap.any(List.of(Book.values()), random);
  }
}
