package io.tidewater.sandbox.horizon.storage;

import static java.util.Objects.requireNonNull;

import io.tidewater.sandbox.horizon.calls.Exchange;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.Collections;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.InputStreamRequestContent;
import org.eclipse.jetty.client.InputStreamResponseListener;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.jspecify.annotations.Nullable;

/** A call to S3, which streams through to MinIO with all that the client has signed. */
final class StorageExchange extends Exchange {
  private static final Set<String> HOP_BY_HOP = Set.of("connection", "expect", "transfer-encoding");
  private static final int BUFFER_BYTES = 64 << 10;

  private final HttpClient client;
  private final String minio;
  private final InputStreamResponseListener listener = new InputStreamResponseListener();
  private @Nullable Response reply;

  StorageExchange(
      HttpServletRequest request, HttpServletResponse response, HttpClient client, String minio) {
    super(request, response);
    this.client = client;
    this.minio = minio;
  }

  /** The path and the query, as they were sent. */
  String target() {
    String query = request.getQueryString();
    return request.getRequestURI() + (query == null ? "" : "?" + query);
  }

  @Override
  public void apply() throws IOException {
    if (reply != null) {
      return;
    }
    Request onward = client.newRequest(URI.create(minio + target())).method(request.getMethod());
    for (String name : Collections.list(request.getHeaderNames())) {
      if (isEndToEnd(name)) {
        onward.headers(headers -> headers.put(name, request.getHeader(name)));
      }
    }
    if (request.getContentLengthLong() > 0) {
      onward.body(
          new InputStreamRequestContent(
              request.getContentType(), request.getInputStream(), BUFFER_BYTES));
    }
    onward.send(listener);
    try {
      reply = listener.get(10, TimeUnit.MINUTES);
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      onward.abort(e).join();
      throw new IOException("Cannot reach MinIO", e);
    }
  }

  @Override
  public void pass() throws IOException {
    apply();
    Response head = requireNonNull(reply);
    response.setStatus(head.getStatus());
    head.getHeaders().stream()
        .filter(header -> isEndToEnd(header.getName()))
        .forEach(header -> response.setHeader(header.getName(), header.getValue()));
    try (InputStream body = listener.getInputStream()) {
      body.transferTo(response.getOutputStream());
    }
  }

  @Override
  public void answer(int status) throws IOException {
    refuse(
        status,
        switch (status) {
          case 403 -> "AccessDenied";
          case 503 -> "SlowDown";
          default -> "InternalError";
        });
  }

  void refuse(int status, String code) throws IOException {
    if (reply == null) {
      // A client that is still sending would see a broken connection, and not the error.
      request.getInputStream().transferTo(OutputStream.nullOutputStream());
    } else {
      listener.getInputStream().close();
    }
    response.setStatus(status);
    response.setContentType("application/xml");
    response.getWriter().printf("<Error><Code>%1$s</Code><Message>%1$s</Message></Error>", code);
  }

  private static boolean isEndToEnd(String header) {
    return !HOP_BY_HOP.contains(header.toLowerCase(Locale.ROOT));
  }
}
