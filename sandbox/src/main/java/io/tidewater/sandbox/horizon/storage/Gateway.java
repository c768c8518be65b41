package io.tidewater.sandbox.horizon.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import io.tidewater.sandbox.catalog.WebServer;
import io.tidewater.sandbox.horizon.calls.Call;
import io.tidewater.sandbox.horizon.calls.CallLog;
import io.tidewater.sandbox.horizon.calls.Faults;
import io.tidewater.sandbox.horizon.calls.Operation;
import io.tidewater.sandbox.horizon.calls.Reply;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.ee10.servlet.ServletHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.util.component.LifeCycle;

/** S3 as Horizon's clients see it: a proxy before MinIO that takes only live vended credentials. */
public final class Gateway implements AutoCloseable {
  private static final Pattern ACCESS_KEY = Pattern.compile("Credential=([^/]+)/");

  private final WebServer server = new WebServer();
  private final Map<String, String> addressing;
  private final HttpClient client = new HttpClient();
  private final String minio;
  private final Vendor vendor;
  private final CallLog log;
  private final Faults faults;

  /** {@code access} is an administrator's access to MinIO. */
  public Gateway(Map<String, String> access, CallLog log, Faults faults) {
    this.log = log;
    this.faults = faults;
    vendor = new Vendor(access);
    addressing = new TreeMap<>(Maps.filterKeys(access, key -> !key.contains("access-key")));
    addressing.put("s3.endpoint", server.url());

    minio = requireNonNull(access.get("s3.endpoint"));
    // Bytes pass as they are, and MinIO's errors are for the client.
    client.setFollowRedirects(false);
    LifeCycle.start(client);
    client.getContentDecoderFactories().clear();
    client.getProtocolHandlers().clear();
    server.filter("/*", (request, response, _) -> handle(request, response));
    server.start(new ServletHolder(new ServletHandler.Default404Servlet()));
  }

  /** Where the storage is, with no credential. */
  public Map<String, String> addressing() {
    return Map.copyOf(addressing);
  }

  public Lease vend(Call call, String location, Duration lifetime) {
    return vendor.vend(call, location, lifetime);
  }

  /** All credentials that were vended at the matching calls. */
  public List<Lease> leases(Predicate<Call> matches) {
    return vendor.leases().stream().filter(lease -> matches.test(lease.vendedFor())).toList();
  }

  private void handle(HttpServletRequest request, HttpServletResponse response) throws IOException {
    StorageExchange exchange = new StorageExchange(request, response, client, minio);
    Matcher key = ACCESS_KEY.matcher(Strings.nullToEmpty(request.getHeader("Authorization")));
    Optional<Lease> lease = key.find() ? vendor.find(key.group(1)) : Optional.empty();
    if (lease.isEmpty()) {
      exchange.refuse(403, "InvalidAccessKeyId");
      return;
    }
    Call vended = lease.get().vendedFor();
    Call call =
        new Call(
            operation(request.getMethod(), exchange.target()),
            vended.user(),
            vended.namespace(),
            vended.table(),
            exchange.target());
    CallLog.Entry entry = log.add(call);
    if (lease.get().expiry().isBefore(Instant.now())) {
      entry.refused(Reply.error(400, "ExpiredToken", "The provided token has expired"));
      exchange.refuse(400, "ExpiredToken");
    } else {
      faults.handle(call, exchange);
    }
  }

  private static Operation operation(String method, String target) {
    if (method.equals("DELETE") || target.contains("?delete")) {
      return Operation.STORAGE_DELETE;
    }
    return method.equals("GET") || method.equals("HEAD")
        ? Operation.STORAGE_READ
        : Operation.STORAGE_WRITE;
  }

  @Override
  public void close() {
    server.close();
    LifeCycle.stop(client);
    vendor.close();
  }
}
