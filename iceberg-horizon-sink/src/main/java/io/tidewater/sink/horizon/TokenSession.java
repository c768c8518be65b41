package io.tidewater.sink.horizon;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tidewater.sink.stream.Halt;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.rest.ErrorHandler;
import org.apache.iceberg.rest.HTTPHeaders;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.ImmutableHTTPRequest;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.jspecify.annotations.Nullable;

/** An access token that is renewed when a request needs it, so an idle task makes no call. */
public final class TokenSession implements AuthSession {
  private static final long SECONDS_IF_UNTOLD = 600;
  // Each table would otherwise try a bad secret in turn, and Snowflake might lock the user.
  private static final Duration REFUSAL_STANDS = Duration.ofSeconds(30);
  private static final int MAX_REPLY = 400;

  /** Providers differ in all else, and even in whether the lifetime is a number or a string. */
  static final class Grant implements RESTResponse {
    @JsonProperty("access_token")
    @Nullable String token;

    @JsonProperty("expires_in")
    long seconds = SECONDS_IF_UNTOLD;

    @Override
    public void validate() {}
  }

  private final Login login;
  private final RESTClient client;
  private final InstantSource clock;
  private String token = "";
  private @Nullable Halt refusal;
  private Instant renewAt = Instant.MIN;

  TokenSession(Login login, RESTClient client, InstantSource clock) {
    this.login = login;
    this.client = client;
    this.clock = clock;
  }

  @Override
  public HTTPRequest authenticate(HTTPRequest request) {
    return ImmutableHTTPRequest.builder()
        .from(request)
        .headers(
            request
                .headers()
                .putIfAbsent(HTTPHeaders.HTTPHeader.of("Authorization", "Bearer " + token())))
        .build();
  }

  /** Makes a call, and once more with a new token if the old one ended before its time. */
  public @Nullable Object call(Supplier<@Nullable Object> call) {
    String used = token();
    try {
      return call.get();
    } catch (NotAuthorizedException e) {
      forget(used);
      return call.get();
    }
  }

  private synchronized void forget(String refused) {
    if (refusal == null && token.equals(refused)) {
      renewAt = Instant.MIN;
    }
  }

  private synchronized String token() {
    Instant now = clock.instant();
    if (!now.isBefore(renewAt)) {
      try {
        Grant grant = logIn();
        token = requireNonNull(grant.token, "The reply to the login has no access_token");
        renewAt = now.plusMillis(grant.seconds * 800);
        refusal = null;
      } catch (Halt e) {
        refusal = e;
        renewAt = now.plus(REFUSAL_STANDS);
      }
    }
    if (refusal != null) {
      throw refusal;
    }
    return token;
  }

  private Grant logIn() {
    String secret = login.secret().get();
    Map<String, String> form = new HashMap<>(login.form());
    form.put("grant_type", "client_credentials");
    form.put("client_secret", secret);
    return client.postForm(
        login.url(),
        form,
        Grant.class,
        login.headers(),
        new ErrorHandler() {
          @Override
          public ErrorResponse parseResponse(int status, String body) {
            String line = body.replace(secret, "[secret]").replaceAll("\\s+", " ");
            return ErrorResponse.builder()
                .responseCode(status)
                .withMessage(line.substring(0, Math.min(line.length(), MAX_REPLY)))
                .build();
          }

          @Override
          public void accept(ErrorResponse error) {
            throw Refusals.ofLogin(login, error.code(), error.message());
          }
        });
  }

  /** Iceberg closes its first session early; the manager owns what this one uses. */
  @Override
  public void close() {}
}
