package io.tidewater.sink.horizon;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** The {@code snowflake.*} settings, and the catalog properties that follow from them. */
public final class HorizonSettings {
  public static final String ACCOUNT = "snowflake.account";
  static final String DATABASE = "snowflake.database";
  public static final String ROLE = "snowflake.role";
  static final String ACCESS_TOKEN = "snowflake.access.token";
  static final String USER = "snowflake.user";
  static final String PRIVATE_KEY = "snowflake.private.key";
  static final String PASSPHRASE = "snowflake.private.key.passphrase";
  public static final String OAUTH_URL = "snowflake.oauth.token.url";
  static final String OAUTH_ID = "snowflake.oauth.client.id";
  static final String OAUTH_SECRET = "snowflake.oauth.client.secret";
  static final String OAUTH_SCOPE = "snowflake.oauth.scope";
  public static final String IDENTITY_FILE = "snowflake.workload.identity.token.file";
  static final String IDENTITY_PROVIDER = "snowflake.workload.identity.provider";

  private static final List<String> CREDENTIALS =
      List.of(ACCESS_TOKEN, PRIVATE_KEY, OAUTH_SECRET, IDENTITY_FILE);
  private static final Map<String, List<String>> NEEDS =
      Map.of(PRIVATE_KEY, List.of(USER), OAUTH_SECRET, List.of(OAUTH_URL, OAUTH_ID));
  private static final Pattern UNQUOTED = Pattern.compile("[A-Za-z_][A-Za-z0-9_$]*");
  private static final Pattern SAFE_URL =
      Pattern.compile(
          "(?i)https://[^\\s/]+(/\\S*)?|http://(localhost|127\\.0\\.0\\.1)(:\\d+)?(/\\S*)?");

  private final Map<String, String> given = new HashMap<>();

  /**
   * Takes a connector's settings, or the catalog properties that {@link #catalogProperties} made.
   */
  public HorizonSettings(Map<String, String> settings) {
    settings.forEach((key, value) -> {
      if (key.startsWith("snowflake.") && value != null && !value.isBlank()) {
        given.put(key, key.equals(PASSPHRASE) ? value : value.strip());
      }
    });
  }

  public static ConfigDef define(ConfigDef definition) {
    text(
        definition,
        ACCOUNT,
        "The account, as ORG-ACCOUNT, a locator with its region, or a URL. With it the catalog is"
            + " Horizon.");
    text(definition, DATABASE, "The database that gets the tables' schemas.");
    text(definition, ROLE, "The role that makes and owns those schemas and their tables.");
    secret(definition, ACCESS_TOKEN, "A programmatic access token.");
    text(definition, USER, "The user of a key-pair login.");
    secret(definition, PRIVATE_KEY, "The text of that user's private key.");
    secret(definition, PASSPHRASE, "The key's passphrase, if it is encrypted.");
    text(definition, OAUTH_URL, "For external OAuth: the identity provider's token endpoint.");
    text(definition, OAUTH_ID, "The client's id there.");
    secret(definition, OAUTH_SECRET, "The client's secret.");
    text(definition, OAUTH_SCOPE, "The scope to ask for. Empty means session:role:<role>.");
    text(definition, IDENTITY_FILE, "For workload identity: a file on each worker with its token.");
    text(definition, IDENTITY_PROVIDER, "The kind of that token. Empty means OIDC.");
    return definition;
  }

  public boolean isUsed() {
    return !given.isEmpty();
  }

  /** By setting, what is missing or wrong. No message quotes a secret. */
  public Map<String, String> problems() {
    Map<String, String> problems = new TreeMap<>();
    if (!isUsed()) {
      return problems;
    }
    List<String> credentials = CREDENTIALS.stream().filter(given::containsKey).toList();
    if (credentials.size() != 1) {
      problems.put(
          Iterables.getFirst(credentials, ACCESS_TOKEN),
          "Give exactly one of " + String.join(", ", CREDENTIALS));
    }
    List<String> needed = new ArrayList<>(List.of(ACCOUNT, DATABASE, ROLE));
    credentials.forEach(credential -> needed.addAll(NEEDS.getOrDefault(credential, List.of())));
    needed.stream()
        .filter(key -> !given.containsKey(key))
        .forEach(key -> problems.put(key, "Set " + key + ", which this login to Horizon needs"));
    check(problems, ACCOUNT, Account::parse);
    check(problems, PRIVATE_KEY, key -> new KeyPairTokens(key, get(PASSPHRASE)));
    check(
        problems,
        OAUTH_URL,
        url -> checkArgument(SAFE_URL.matcher(url).matches(), "It must start with https://"));
    return problems;
  }

  /** Defaults, over which any {@code iceberg.catalog.*} setting goes. */
  public Map<String, String> catalogProperties() {
    Map<String, String> properties = new HashMap<>(given);
    properties.put("uri", Account.parse(get(ACCOUNT)).catalogUri());
    properties.put("warehouse", identifier(DATABASE));
    properties.put("scope", "session:role:" + identifier(ROLE));
    properties.put("rest.auth.type", HorizonAuthManager.class.getName());
    properties.put("header.X-Iceberg-Access-Delegation", "vended-credentials");
    // The sink renews these itself. Iceberg would want fields that Horizon leaves out.
    for (String storage : List.of("client", "adls", "gcs.oauth2")) {
      properties.put(storage + ".refresh-credentials-enabled", "false");
    }
    return properties;
  }

  Login login(String tokenUrl, String scope) {
    if (given.containsKey(ACCESS_TOKEN)) {
      return Login.accessToken(tokenUrl, scope, get(ACCESS_TOKEN));
    }
    if (given.containsKey(PRIVATE_KEY)) {
      return Login.keyPair(
          tokenUrl,
          scope,
          Account.parse(get(ACCOUNT)).name() + "." + identifier(USER).toUpperCase(Locale.ROOT),
          new KeyPairTokens(get(PRIVATE_KEY), get(PASSPHRASE)));
    }
    if (given.containsKey(IDENTITY_FILE)) {
      return Login.workloadIdentity(
          tokenUrl,
          scope,
          given.getOrDefault(IDENTITY_PROVIDER, "OIDC").toUpperCase(Locale.ROOT),
          Path.of(get(IDENTITY_FILE)));
    }
    return Login.externalOAuth(
        get(OAUTH_URL).replaceFirst("(?i)^https", "https"),
        given.getOrDefault(OAUTH_SCOPE, scope),
        get(OAUTH_ID),
        get(OAUTH_SECRET));
  }

  /** Horizon matches names exactly, so this reads one as SQL would: in upper case unless quoted. */
  String identifier(String key) {
    String name = get(key);
    if (name.length() > 2 && name.startsWith("\"") && name.endsWith("\"")) {
      return name.substring(1, name.length() - 1).replace("\"\"", "\"");
    }
    return UNQUOTED.matcher(name).matches() ? name.toUpperCase(Locale.ROOT) : name;
  }

  private String get(String key) {
    return given.getOrDefault(key, "");
  }

  private void check(Map<String, String> problems, String key, Consumer<String> check) {
    try {
      if (given.containsKey(key)) {
        check.accept(get(key));
      }
    } catch (IllegalArgumentException e) {
      problems.put(key, "Cannot use " + key + ". " + e.getMessage());
    }
  }

  private static void text(ConfigDef definition, String key, String doc) {
    definition.define(key, ConfigDef.Type.STRING, "", Importance.HIGH, doc);
  }

  private static void secret(ConfigDef definition, String key, String doc) {
    definition.define(key, ConfigDef.Type.PASSWORD, null, Importance.HIGH, doc);
  }
}
