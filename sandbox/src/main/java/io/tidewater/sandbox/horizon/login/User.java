package io.tidewater.sandbox.horizon.login;

import java.security.interfaces.RSAPublicKey;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A service user with one role. Tests change it while connectors use it. */
public final class User {
  /** What a role may do in the database. */
  public enum Grant {
    USAGE,
    CREATE_SCHEMA,
    CREATE_TABLE,
    WRITE
  }

  private final String name;
  private final String accessToken = "pat-" + UUID.randomUUID();
  private final String clientSecret = "secret-" + UUID.randomUUID();
  private final Set<Grant> revoked = ConcurrentHashMap.newKeySet();
  private volatile @Nullable RSAPublicKey publicKey;
  private volatile Duration tokenLifetime = Duration.ofHours(1);
  private volatile boolean accessTokenExpired;
  private volatile boolean blocked;

  User(String name) {
    this.name = name;
  }

  /** In upper case. It is also the user's client id at the identity provider. */
  public String name() {
    return name;
  }

  public String role() {
    return name + "_WRITER";
  }

  public String scope() {
    return "session:role:" + role();
  }

  /** The programmatic access token. */
  public String accessToken() {
    return accessToken;
  }

  /** The user's secret at the identity provider. */
  public String clientSecret() {
    return clientSecret;
  }

  public void registerKey(RSAPublicKey key) {
    publicKey = key;
  }

  /** Sets the life of the bearer tokens that the user gets from now on. */
  public void tokensLast(Duration lifetime) {
    tokenLifetime = lifetime;
  }

  public void expireAccessToken() {
    accessTokenExpired = true;
  }

  /** As a network policy that leaves out the user's address does. */
  public void block() {
    blocked = true;
  }

  public void revoke(Grant grant) {
    revoked.add(grant);
  }

  public boolean has(Grant grant) {
    return !revoked.contains(grant);
  }

  Optional<RSAPublicKey> publicKey() {
    return Optional.ofNullable(publicKey);
  }

  Duration tokenLifetime() {
    return tokenLifetime;
  }

  boolean acceptsAccessToken(String token) {
    return !accessTokenExpired && accessToken.equals(token);
  }

  boolean isBlocked() {
    return blocked;
  }
}
