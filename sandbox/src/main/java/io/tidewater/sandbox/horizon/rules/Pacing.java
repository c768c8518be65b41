package io.tidewater.sandbox.horizon.rules;

import io.tidewater.sandbox.horizon.calls.Call;
import io.tidewater.sandbox.horizon.calls.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.TableIdentifier;

/** Refuses a commit that follows the table's last one, or its creation, too closely. */
public final class Pacing {
  public static final Duration GAP = Duration.ofMillis(500);

  private static final class Pace {
    Instant last = Instant.EPOCH;
    int refusals;
  }

  private final Map<TableIdentifier, Pace> tables = new ConcurrentHashMap<>();

  Reply creation(Call call, Supplier<Reply> work) {
    return run(call, false, work);
  }

  Reply commit(Call call, Supplier<Reply> work) {
    return run(call, true, work);
  }

  private Reply run(Call call, boolean paced, Supplier<Reply> work) {
    Pace pace = tables.computeIfAbsent(call.identifier(), table -> new Pace());
    synchronized (pace) {
      if (paced && Instant.now().isBefore(pace.last.plus(GAP))) {
        // Horizon has given both, and applied neither.
        return Reply.error(pace.refusals++ % 2 == 0 ? 409 : 500);
      }
      Reply reply = work.get();
      if (reply.isOk()) {
        pace.last = Instant.now();
      }
      return reply;
    }
  }
}
