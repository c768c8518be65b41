package io.tidewater.sandbox.horizon.calls;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** The injected faults. Each names its calls, so that tests can share a server. */
public final class Faults implements AutoCloseable {
  private final List<Injection> injections = new CopyOnWriteArrayList<>();

  /** Strikes the next matching call. */
  public Injection once(Predicate<Call> matches, Fault fault) {
    return inject(matches, 1, fault);
  }

  /** Strikes every matching call until it is closed. */
  public Injection always(Predicate<Call> matches, Fault fault) {
    return inject(matches, Integer.MAX_VALUE, fault);
  }

  /** Strikes so many matching calls. Of two faults that match a call, the older strikes. */
  public Injection inject(Predicate<Call> matches, int times, Fault fault) {
    injections.removeIf(Injection::isReleased);
    Injection injection = new Injection(matches, times, fault);
    injections.add(injection);
    return injection;
  }

  /** Passes the call on, unless a fault strikes it. */
  public void handle(Call call, Exchange exchange) throws IOException {
    for (Injection injection : injections) {
      if (injection.claim(call)) {
        injection.strike(exchange);
        return;
      }
    }
    exchange.pass();
  }

  @Override
  public void close() {
    injections.forEach(Injection::release);
  }
}
