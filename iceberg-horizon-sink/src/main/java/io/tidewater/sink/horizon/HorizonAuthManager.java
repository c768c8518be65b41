package io.tidewater.sink.horizon;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.util.Map;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.auth.AuthManager;
import org.apache.iceberg.rest.auth.AuthSession;
import org.jspecify.annotations.Nullable;

/**
 * Logs in to Horizon with the {@code snowflake.*} properties. Iceberg's own OAuth manager would
 * send a secret that has expired, and gives up for good after a failed renewal.
 */
public final class HorizonAuthManager implements AuthManager {
  private @Nullable RESTClient client;
  private @Nullable TokenSession session;

  /** Iceberg calls this with the catalog's name. */
  public HorizonAuthManager(String unusedName) {}

  @Override
  public synchronized AuthSession catalogSession(
      RESTClient shared, Map<String, String> properties) {
    if (session == null) {
      Login login =
          new HorizonSettings(properties)
              .login(
                  properties.getOrDefault("oauth2-server-uri", "v1/oauth/tokens"),
                  properties.getOrDefault("scope", ""));
      // A client of its own, since the first that Iceberg offers is closed after one call.
      client =
          HTTPClient.builder(properties)
              .uri(properties.get("uri"))
              .withAuthSession(AuthSession.EMPTY)
              .build();
      session = new TokenSession(login, client, InstantSource.system());
    }
    return session;
  }

  @Override
  public synchronized void close() {
    try {
      if (client != null) {
        client.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
