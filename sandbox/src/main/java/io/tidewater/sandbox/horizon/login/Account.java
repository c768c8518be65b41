package io.tidewater.sandbox.horizon.login;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Maps;
import io.tidewater.sandbox.horizon.calls.Refusal;
import io.tidewater.sandbox.horizon.calls.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** A Snowflake account: its users, and the exchange of their credentials for bearer tokens. */
public final class Account {
  /** No such account exists, and every client of the double is also given the double's URI. */
  public static final String NAME = "TIDEWATER-SANDBOX";

  private static final String BEARER = "Bearer ";

  private record Issued(User user, Instant expiry) {}

  private final Map<String, User> users = new ConcurrentHashMap<>();
  private final Map<String, Issued> bearers = new ConcurrentHashMap<>();
  private final Set<String> withdrawn = ConcurrentHashMap.newKeySet();
  private final IdentityProvider provider = new IdentityProvider();

  /** Makes a user whose role has every grant. */
  public User createUser(String name) {
    User user = new User(name.toUpperCase(Locale.ROOT));
    checkArgument(users.putIfAbsent(user.name(), user) == null, "User %s exists", name);
    return user;
  }

  /** An OIDC token such as a platform gives to its workloads. */
  public String workloadToken(User user, Duration lifetime) {
    return provider.sign(user, IdentityProvider.WORKLOAD_AUDIENCE, lifetime);
  }

  /** Ends a workload token before its time. */
  public void withdraw(String workloadToken) {
    withdrawn.add(workloadToken);
  }

  /** Every bearer token that the user has been given. */
  public Set<String> bearersOf(User user) {
    return Set.copyOf(Maps.filterValues(bearers, issued -> issued.user.equals(user)).keySet());
  }

  /** Ends the user's bearer tokens before their time. */
  public void endSessions(User user) {
    bearers.replaceAll(
        (token, issued) -> issued.user.equals(user) ? new Issued(user, Instant.EPOCH) : issued);
  }

  /** The user whom a request to Horizon's token endpoint proves. */
  public User logIn(TokenRequest request) {
    checkGrantType(request);
    if (!request.clientId().isEmpty()) {
      throw invalidScope();
    }
    User user =
        users.values().stream()
            .filter(candidate -> proves(request, candidate))
            .findAny()
            .orElseThrow(Account::unknownClient);
    Refusal.unless(!user.isBlocked(), 403);
    if (!request.scope().equals(user.scope())) {
      throw invalidScope();
    }
    return user;
  }

  /** Horizon's reply to a user who has logged in. */
  public Reply issue(User user) {
    return issue(user, "bearer-" + UUID.randomUUID());
  }

  private Reply issue(User user, String token) {
    Duration lifetime = user.tokenLifetime();
    bearers.put(token, new Issued(user, Instant.now().plus(lifetime)));
    return Reply.ok(
        Map.of("access_token", token, "token_type", "bearer", "expires_in", lifetime.toSeconds()));
  }

  /** The identity provider's reply, whose token Horizon takes with no exchange. */
  public Reply issueExternal(TokenRequest request) {
    checkGrantType(request);
    User user = users.get(request.clientId());
    if (user == null || !user.clientSecret().equals(request.secret())) {
      throw unknownClient();
    }
    if (!request.scope().isEmpty() && !request.scope().equals(user.scope())) {
      throw invalidScope();
    }
    return issue(user, provider.sign(user, IdentityProvider.OAUTH_AUDIENCE, user.tokenLifetime()));
  }

  /** The user whose bearer token is in the header, even if it has expired. */
  public User owner(String authorization) {
    return issued(authorization).user;
  }

  /** Refuses a bearer token that has expired, or whose user is blocked. */
  public void checkBearer(String authorization) {
    Issued issued = issued(authorization);
    Refusal.unless(issued.expiry.isAfter(Instant.now()), 401);
    Refusal.unless(!issued.user.isBlocked(), 403);
  }

  private Issued issued(String authorization) {
    Issued issued =
        authorization.startsWith(BEARER)
            ? bearers.get(authorization.substring(BEARER.length()))
            : null;
    if (issued == null) {
      throw new Refusal(Reply.error(401));
    }
    return issued;
  }

  private boolean proves(TokenRequest request, User user) {
    if (!request.workloadProvider().isEmpty()) {
      return request.workloadProvider().equals("OIDC")
          && !withdrawn.contains(request.secret())
          && provider
              .subject(request.secret(), IdentityProvider.WORKLOAD_AUDIENCE)
              .equals(Optional.of(user.name()));
    }
    return user.acceptsAccessToken(request.secret())
        || Jwt.parse(request.secret())
            .filter(jwt -> KeyPairLogin.proves(jwt, NAME, user))
            .isPresent();
  }

  // Whether Horizon renews a token by token exchange is unknown, so the double does not.
  private static void checkGrantType(TokenRequest request) {
    if (!request.grantType().equals("client_credentials")) {
      throw Refusal.oauth(400, "unsupported_grant_type", "The grant type is invalid");
    }
  }

  private static Refusal unknownClient() {
    return Refusal.oauth(401, "unauthorized_client", "The client is not authorized");
  }

  private static Refusal invalidScope() {
    return Refusal.oauth(400, "invalid_scope", "The scope is invalid");
  }
}
