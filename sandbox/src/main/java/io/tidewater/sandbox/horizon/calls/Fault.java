package io.tidewater.sandbox.horizon.calls;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;

/** What happens to a call in place of a prompt and true reply. */
@FunctionalInterface
public interface Fault {
  /** {@code hold} blocks until the fault's injection is closed. */
  void strike(Exchange exchange, Runnable hold) throws IOException;

  /** The call is not applied. */
  static Fault answer(int status) {
    return (exchange, hold) -> exchange.answer(status);
  }

  /** The call is not applied. */
  static Fault drop() {
    return (exchange, hold) -> exchange.drop();
  }

  static Fault delay(Duration latency) {
    return (exchange, hold) -> {
      Uninterruptibles.sleepUninterruptibly(latency);
      exchange.pass();
    };
  }

  /** The client waits, and the call is applied at the release. */
  static Fault holdRequest() {
    return (exchange, hold) -> {
      hold.run();
      exchange.pass();
    };
  }

  /** The call is applied, and the client waits for the release. */
  static Fault holdReply() {
    return afterApplying(holdRequest());
  }

  /** The call is applied, and then the other fault strikes. */
  static Fault afterApplying(Fault then) {
    return (exchange, hold) -> {
      exchange.apply();
      then.strike(exchange, hold);
    };
  }

  /** The other fault strikes, and the call is applied at the release. Not for storage. */
  static Fault landLate(Fault first) {
    return (exchange, hold) -> {
      exchange.endKeepAlive();
      first.strike(exchange, hold);
      hold.run();
      exchange.apply();
    };
  }
}
