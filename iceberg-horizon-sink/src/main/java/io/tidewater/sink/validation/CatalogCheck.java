package io.tidewater.sink.validation;

import static io.tidewater.checks.ConnectSettings.text;

import com.fasterxml.jackson.core.JacksonException;
import com.google.common.base.Throwables;
import io.tidewater.checks.Review;
import io.tidewater.format.Finding;
import io.tidewater.format.ReplicationException;
import io.tidewater.sink.catalog.Destination;
import io.tidewater.sink.config.SinkConfig;
import io.tidewater.sink.horizon.HorizonSettings;
import io.tidewater.sink.horizon.Refusals;
import java.io.File;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;

/** Logs in and reads. No catalog tells whether a write would be allowed without making it. */
final class CatalogCheck {
  private static final Pattern BUSY = Pattern.compile("(code: |answered with )(408|429|5\\d\\d)");

  private final Map<String, String> settings;
  private final HorizonSettings horizon;

  CatalogCheck(Map<String, String> sound) {
    this.settings = new HashMap<>(sound);
    this.horizon = new HorizonSettings(sound);
    String millis = Long.toString(Review.PATIENCE.toMillis());
    Map.of(
            "rest.client.connection-timeout-ms", millis,
            "rest.client.socket-timeout-ms", millis,
            // A JDBC catalog would make its own tables as it opens.
            "jdbc.init-catalog-tables", "false")
        .forEach((name, value) -> settings.put(SinkConfig.CATALOG + "." + name, value));
  }

  String addressSetting() {
    return horizon.isUsed() && text(settings, SinkConfig.URI).isEmpty()
        ? HorizonSettings.ACCOUNT
        : SinkConfig.URI;
  }

  List<Finding> run() {
    String file = text(settings, HorizonSettings.IDENTITY_FILE);
    if (!file.isEmpty() && !new File(file).canRead()) {
      // Without the value, which may be the token itself.
      return List.of(
          Finding.error(
              HorizonSettings.IDENTITY_FILE,
              "Cannot read that file. Give a path that each worker has"));
    }
    try (Destination destination = new SinkConfig(settings).destination()) {
      return list(destination.open());
    } catch (ReplicationException e) {
      String setting = e.setting().orElse(addressSetting());
      return List.of(
          Finding.error(
              setting.equals(Refusals.CREDENTIAL) ? loginSetting() : setting,
              String.valueOf(e.getMessage())));
    } catch (RuntimeException e) {
      return List.of(explain(e));
    }
  }

  /** Some catalogs give their config to anyone. */
  private List<Finding> list(Catalog catalog) {
    try {
      if (catalog instanceof SupportsNamespaces namespaces) {
        namespaces.listNamespaces();
      }
      return List.of();
    } catch (NotAuthorizedException e) {
      return List.of(
          Finding.error(
              loginSetting(),
              "The catalog refused the login (" + e.getMessage() + "). Check " + loginSetting()));
    } catch (RuntimeException e) {
      // The sink itself lists nothing, and a warehouse may be made by its first table.
      return List.of(
          Finding.warning(
              loginSetting(),
              "Cannot list the namespaces ("
                  + e.getMessage()
                  + "). Unless the catalog is new, check the login's rights"));
    }
  }

  private String loginSetting() {
    if (horizon.isUsed()) {
      return HorizonSettings.ROLE;
    }
    return text(settings, SinkConfig.TOKEN).isEmpty() ? Refusals.CREDENTIAL : SinkConfig.TOKEN;
  }

  private Finding explain(RuntimeException fault) {
    Throwable root = Throwables.getRootCause(fault);
    String reply =
        root instanceof IOException ? root.toString() : String.valueOf(root.getMessage());
    String provider = text(settings, HorizonSettings.OAUTH_URL).replaceAll("^\\w+://|/.*", "");
    String setting =
        !provider.isEmpty() && reply.contains(provider)
            ? HorizonSettings.OAUTH_URL
            : addressSetting();
    if (root instanceof SSLException || root instanceof GeneralSecurityException) {
      return Finding.error(
          setting,
          "TLS failed (%s). Check %s, and that the workers' JVM trusts that server's CA"
              .formatted(reply, setting));
    }
    if (root instanceof UnknownHostException
        || root instanceof ConnectException
        || root instanceof NoRouteToHostException
        || reply.contains("Connect timed out")) {
      return Finding.error(
          setting,
          "Cannot reach the server (%s). Check %s, and that the workers may connect there"
              .formatted(reply, setting));
    }
    if (fault instanceof ServiceFailureException
        || fault instanceof ServiceUnavailableException
        || BUSY.matcher(reply).find()
        || (root instanceof IOException && !(root instanceof JacksonException))) {
      return Finding.unchecked(
          setting,
          "The catalog is failing just now (" + reply + "), so nothing else of it was checked");
    }
    return Finding.error(
        setting,
        "Cannot open the catalog (%s). Check %s. A REST catalog's URI is the part before /v1/config"
            .formatted(reply.lines().findFirst().orElse(""), setting));
  }
}
