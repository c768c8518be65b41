package io.tidewater.sandbox.horizon;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tidewater.sandbox.catalog.CatalogServer;
import io.tidewater.sandbox.catalog.Warehouse;
import io.tidewater.sandbox.horizon.calls.Call;
import io.tidewater.sandbox.horizon.calls.CallLog;
import io.tidewater.sandbox.horizon.calls.Faults;
import io.tidewater.sandbox.horizon.calls.Operation;
import io.tidewater.sandbox.horizon.calls.Refusal;
import io.tidewater.sandbox.horizon.login.Account;
import io.tidewater.sandbox.horizon.login.TokenRequest;
import io.tidewater.sandbox.horizon.login.User;
import io.tidewater.sandbox.horizon.rules.SchemaSettings;
import io.tidewater.sandbox.horizon.storage.Gateway;
import jakarta.servlet.FilterChain;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.iceberg.CatalogProperties;
import org.jspecify.annotations.Nullable;

/** The double: one account with one database, and the means to watch it and make it fail. */
public final class Horizon implements AutoCloseable {
  public static final String DATABASE = "LAKE";

  static final String PATH = "/polaris/api/catalog";

  private static final String IDENTITY_PATH = "/identity/token";

  private final Account account = new Account();
  private final User defaultUser = account.createUser("TIDEWATER");
  private final CallLog log = new CallLog();
  private final Faults faults = new Faults();
  private final String url;
  private final Duration latency;
  private final @Nullable Gateway storage;
  private final Database database;

  /** Puts the double before a catalog, whose own paths stay open. Each call takes the latency. */
  public Horizon(CatalogServer catalog, Duration latency) {
    Warehouse warehouse = catalog.warehouse();
    this.url = catalog.web().url();
    this.latency = latency;
    storage = warehouse.access().isEmpty() ? null : new Gateway(warehouse.access(), log, faults);
    database = new Database(catalog.tables(), warehouse.location(), storage);
    catalog.web().filter(PATH + "/*", this::handle);
    catalog
        .web()
        .filter(
            IDENTITY_PATH,
            (request, response, _) -> {
              String form = new String(request.getInputStream().readAllBytes(), UTF_8);
              UnaryOperator<String> header = name -> Strings.nullToEmpty(request.getHeader(name));
              Refusal.or(() -> account.issueExternal(TokenRequest.parse(form, header)))
                  .send(response);
            });
  }

  public String uri() {
    return url + PATH;
  }

  /** The token endpoint of the identity provider for external OAuth. */
  public String identityProviderUrl() {
    return url + IDENTITY_PATH;
  }

  public Account account() {
    return account;
  }

  /** The user of sandbox.json. */
  public User defaultUser() {
    return defaultUser;
  }

  public SchemaSettings schema(String name) {
    return database.schema(name);
  }

  public CallLog calls() {
    return log;
  }

  public Faults faults() {
    return faults;
  }

  public Gateway storage() {
    if (storage == null) {
      throw new IllegalStateException("Cannot vend credentials: the tables are in local files");
    }
    return storage;
  }

  /** All that a stock Iceberg REST client needs, in any language, to log in as the user. */
  public Map<String, String> clientProperties(User user) {
    Map<String, String> properties =
        new TreeMap<>(storage == null ? Map.of() : storage.addressing());
    properties.put(CatalogProperties.URI, uri());
    properties.put(CatalogProperties.WAREHOUSE_LOCATION, DATABASE);
    properties.put("rest.auth.type", "oauth2");
    properties.put("credential", user.accessToken());
    properties.put("scope", user.scope());
    properties.put("oauth2-server-uri", uri() + "/v1/oauth/tokens");
    properties.put("token-exchange-enabled", "false");
    properties.put("header.X-Iceberg-Access-Delegation", "vended-credentials");
    return properties;
  }

  private void handle(HttpServletRequest http, HttpServletResponse response, FilterChain catalog)
      throws IOException {
    CatalogRequest request = new CatalogRequest(http, response, catalog);
    Call anonymous = request.call();
    boolean isLogin = anonymous.operation() == Operation.TOKEN;
    String authorization = request.header("Authorization");
    Call call = anonymous;
    User user;
    try {
      user =
          isLogin
              ? account.logIn(TokenRequest.parse(request.text(), request::header))
              : account.owner(authorization);
      call = anonymous.by(user.name());
      if (!isLogin) {
        account.checkBearer(authorization);
      }
    } catch (Refusal refusal) {
      log.add(call).refused(refusal.reply());
      refusal.reply().send(response);
      return;
    }
    CallLog.Entry entry = log.add(call);
    Uninterruptibles.sleepUninterruptibly(latency);
    faults.handle(
        call,
        new CatalogExchange(
            http,
            response,
            entry,
            () -> isLogin ? account.issue(user) : database.answer(user, entry.call(), request)));
  }

  @Override
  public void close() {
    faults.close();
    if (storage != null) {
      storage.close();
    }
  }
}
