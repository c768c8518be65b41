package io.tidewater.sandbox.horizon;

import static java.util.Objects.requireNonNull;

import io.tidewater.sandbox.horizon.calls.CallLog;
import io.tidewater.sandbox.horizon.calls.Exchange;
import io.tidewater.sandbox.horizon.calls.Refusal;
import io.tidewater.sandbox.horizon.calls.Reply;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A call to the catalog, whose reply can be kept from the client. */
final class CatalogExchange extends Exchange {
  private final CallLog.Entry entry;
  private final Supplier<Reply> work;
  private @Nullable Reply reply;

  CatalogExchange(
      HttpServletRequest request,
      HttpServletResponse response,
      CallLog.Entry entry,
      Supplier<Reply> work) {
    super(request, response);
    this.entry = entry;
    this.work = work;
  }

  @Override
  public void apply() {
    if (reply == null) {
      reply = Refusal.or(work);
      if (!reply.isOk()) {
        entry.refused(reply);
      }
    }
  }

  @Override
  public void pass() throws IOException {
    apply();
    requireNonNull(reply).send(response);
  }

  @Override
  public void answer(int status) throws IOException {
    Reply.error(status).send(response);
  }
}
