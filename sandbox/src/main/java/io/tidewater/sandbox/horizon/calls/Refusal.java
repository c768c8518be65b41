package io.tidewater.sandbox.horizon.calls;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Map;
import java.util.function.Supplier;

/** Ends a call with an error reply. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Reply reply;

  public Refusal(Reply reply) {
    super(reply.body().toString());
    this.reply = reply;
  }

  /** Refuses with Horizon's usual error for the status. */
  public static void unless(boolean allowed, int status) {
    if (!allowed) {
      throw new Refusal(Reply.error(status));
    }
  }

  /** Refuses with 400. Each {@code %s} in the message stands for an argument. */
  @FormatMethod
  public static void unless(boolean allowed, String message, Object... arguments) {
    if (!allowed) {
      throw badRequest(message.formatted(arguments));
    }
  }

  public static Refusal badRequest(String message) {
    return new Refusal(Reply.error(400, "BadRequestException", message));
  }

  /** An error of a token endpoint, which has OAuth's form and not the catalog's. */
  public static Refusal oauth(int status, String error, String description) {
    return new Refusal(
        new Reply(
            status,
            Reply.JSON.valueToTree(Map.of("error", error, "error_description", description))));
  }

  /** The reply of the work, or of its refusal. */
  public static Reply or(Supplier<Reply> work) {
    try {
      return work.get();
    } catch (Refusal refusal) {
      return refusal.reply;
    }
  }

  public Reply reply() {
    return reply;
  }
}
